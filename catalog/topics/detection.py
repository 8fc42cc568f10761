"""The pipeline's stage that puts each document in an event, and each event in a topic."""

from collections import defaultdict
from collections.abc import Iterable

from catalog import rows
from catalog.corpus import blobs
from catalog.corpus.batch import Batch, Entry
from catalog.topics import regrouping, storing
from catalog.topics.crossing import crossing_of
from catalog.topics.models import Event, Mention, Report
from catalog.topics.nearby import decided, events_near
from catalog.topics.splitting import members_of, store_split
from engine.topics.records import Detection, Member, Review
from engine.topics.rules import review_due


def detect_events(batch: Batch) -> None:
    if not batch.entries:
        return
    from engine.topics.detection import detect
    from engine.topics.splitting import due, is_one_language, splits

    corpus, revision = batch.corpus, regrouping.revision(batch.corpus)
    batch.conditions.append(lambda: regrouping.revision(corpus) == revision)
    originals = {entry.duplicate_of for entry in batch.entries if entry.duplicate_of}
    pinned, former = _events_of(batch.ids, is_pinned=True), _events_of(batch.ids, is_pinned=False)
    placed = _events_of(originals - set(batch.ids)) | pinned
    fresh, copies = _part([e for e in batch.entries if e.id not in pinned], set(placed))
    days = [entry.day for entry in fresh]

    rarity, left = regrouping.rarity_of(corpus), set(former.values())
    remains = regrouping.summaries(corpus, left, rarity, without=former)
    known = [
        e._replace(**remains[e.id]._asdict() if e.id in remains else {"size": 0})
        if e.id in left
        else e
        for e in events_near(corpus, days)
    ]
    settings = regrouping.settings_of(corpus)
    crossing = crossing_of(batch, fresh, known, former) if settings.threshold is None else None
    documents = [entry.tokens for entry in fresh]
    found = detect(documents, days, known, rarity, settings, _review(batch), crossing)
    arrivals = [Member(entry.id, entry.day, entry.tokens) for entry in fresh]
    members = members_of(batch, due(known, found, settings), found, arrivals)
    if any(entry.vector for entry in fresh):
        members = {event: some for event, some in members.items() if is_one_language(some)}
    partings = list(splits(members, rarity, settings))
    statistics = rarity.dump()

    def write() -> None:
        blobs.write(corpus, regrouping.RARITY, statistics)
        regrouping.remember(left, remains)
        new = storing.store(corpus, found, batch.entries[-1].sequence)
        event_of = placed | {
            e.id: new.get(at, at) for e, at in zip(fresh, found.events, strict=True)
        }
        for copy, original in copies.items():
            event_of[copy] = event_of[original]
        _report(fresh, copies, former, event_of, found, new)
        _mention(fresh, copies, former, [(at, new.get(e, e)) for at, e in found.further])
        batch.changed.update(storing.merge_events(found.merged_events))
        batch.changed.update(storing.merge_topics(found.merged_topics))
        for split in partings:
            event = new.get(split.event, split.event)
            batch.changed.update(store_split(corpus, split._replace(event=event)))
        storing.merge_events(_emptied(former))
        if pinned:  # their new words are stored only now
            events = set(_events_of(pinned).values())
            regrouping.remember(events, regrouping.summaries(corpus, events, rarity))

    batch.writes.append(write)


def _review(batch: Batch) -> Review | None:
    if not (review := review_due(batch.entries[0].sequence, batch.entries[-1].sequence)):
        return None
    decisions = decided(batch.corpus)
    batch.conditions.append(lambda: decided(batch.corpus) == decisions)
    return Review(review.since, **decisions)


def _events_of(documents: Iterable[int], **conditions: bool) -> dict[int, int]:
    reports = Report.objects.filter(pk__in=rows.among(documents), **conditions)
    return dict(reports.order_by("pk").values_list("pk", "event"))


def _part(entries: list[Entry], placed: set[int]) -> tuple[list[Entry], dict[int, int]]:
    """The entries that need an event, and the original of each copy that can take that one's."""
    fresh, copies = [], {}
    for entry in entries:
        if entry.duplicate_of and entry.duplicate_of in placed:
            copies[entry.id] = entry.duplicate_of
        else:
            fresh.append(entry)
        placed.add(entry.id)
    return fresh, copies


def _report(
    fresh: list[Entry],
    copies: dict[int, int],
    former: dict[int, int],
    event_of: dict[int, int],
    found: Detection,
    new: dict[int, int],
) -> None:
    """An edited document keeps the novelty and the nearest event of its arrival."""
    verdicts: dict[int, tuple[float, int | None]] = dict.fromkeys(copies, (0.0, None))
    for entry, novelty, nearest in zip(fresh, found.novelty, found.nearest, strict=True):
        verdicts[entry.id] = novelty, nearest and new.get(nearest, nearest)
    reports = ((pk, event_of[pk], *verdicts[pk]) for pk in sorted(verdicts) if pk not in former)
    rows.insert(Report, ["document", "event", "novelty", "nearest"], reports)
    rows.update(Report, ["event"], ((event_of[pk], pk) for pk in former))


def _mention(
    fresh: list[Entry], copies: dict[int, int], former: Iterable[int], joins: list[tuple[int, int]]
) -> None:
    """Store the further events that documents joined. A copy has those of its original."""
    Mention.objects.filter(document__in=rows.among(former)).delete()
    rows.insert(Mention, ["document", "event"], ((fresh[at].id, event) for at, event in joins))
    events = defaultdict(list)
    for one in Mention.objects.filter(document__in=rows.among(copies.values())):
        events[one.document_id].append(one.event_id)
    shared = ((copy, event) for copy, original in copies.items() for event in events[original])
    rows.insert(Mention, ["document", "event"], shared)


def _emptied(former: dict[int, int]) -> dict[int, int]:
    """The events that edited documents have left empty, and where one of them is now."""
    if not former:
        return {}
    now = _events_of(former)
    left = Event.objects.filter(pk__in=rows.among(former.values()), merged_into=None)
    empty = set(left.filter(reports=None, mentions=None).values_list("pk", flat=True))
    return {event: now[pk] for pk, event in former.items() if event in empty}
