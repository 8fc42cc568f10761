"""The pipeline's stage that puts each document in an event, and each event in a topic."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from catalog import rows
from catalog.corpus import blobs
from catalog.corpus.batch import Batch, Entry
from catalog.corpus.models import Corpus
from catalog.topics.models import Event, Report, Topic
from catalog.topics.nearby import Stored, events_near
from catalog.topics.regrouping import RARITY, rarity_of, revision, summaries

if TYPE_CHECKING:
    from engine.topics.detection import Detection


def detect_events(batch: Batch) -> None:
    if not batch.entries:
        return
    from engine.topics.detection import Summary, detect

    corpus, ids = batch.corpus, set(batch.ids)
    seen = revision(corpus)
    batch.conditions.append(lambda: revision(corpus) == seen)
    originals = {entry.duplicate_of for entry in batch.entries if entry.duplicate_of}
    former, event_of = _events_of(ids), _events_of(originals - ids)
    fresh, copies = _part(batch.entries, set(event_of))
    days = [entry.day for entry in fresh]

    rarity = rarity_of(corpus)
    left = set(former.values())
    remains = summaries(left, rarity, without=ids)
    near = events_near(corpus, days)
    known = [
        remains.get(e.id) or Summary(e.day, 0 if e.id in left else e.size, e.centroid) for e in near
    ]
    found = detect([e.tokens for e in fresh], days, known, [e.topic for e in near], rarity)
    statistics = rarity.dump()

    def write() -> None:
        rows.update(Event, Summary._fields, ((*summary, pk) for pk, summary in remains.items()))
        events = _store(corpus, near, found, batch.entries[-1].sequence)
        event_of.update((e.id, events[at]) for e, at in zip(fresh, found.events, strict=True))
        for copy, original in copies.items():
            event_of[copy] = event_of[original]
        novelty = {entry.id: value for entry, value in zip(fresh, found.novelty, strict=True)}
        reports = ((pk, event_of[pk], novelty.get(pk, 0.0)) for pk in batch.ids if pk not in former)
        rows.insert(Report, ["document", "event", "novelty"], reports)
        rows.update(Report, ["event"], ((event_of[pk], pk) for pk in former))
        delete_empty(left)
        blobs.write(corpus, RARITY, statistics)

    batch.writes.append(write)


def delete_empty(events: Iterable[int]) -> None:
    """Delete those of the events that have no document, and the topics left without an event."""
    topics: set[int] = set()
    for chunk in rows.chunked(events):
        empty = Event.objects.filter(pk__in=chunk, reports=None)
        topics.update(empty.values_list("topic", flat=True))
        empty.delete()
    for chunk in rows.chunked(topics):
        Topic.objects.filter(pk__in=chunk, events=None).delete()


def _events_of(documents: set[int]) -> dict[int, int]:
    return dict(Report.objects.filter(pk__in=rows.among(documents)).values_list("pk", "event"))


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


def _store(corpus: Corpus, near: list[Stored], found: "Detection", sequence: int) -> list[int]:
    """Write the changed events and their topics. Returns the ids of the known and new events."""
    new_topics = _create(Topic, corpus, [], [()] * -min([0, *found.topics]))
    topics = [new_topics[-1 - topic] if topic < 0 else topic for topic in found.topics]
    fields, old = ["day", "size", "centroid", "sequence"], len(near)
    changed = found.changed.items()
    rows.update(Event, fields, ((*one, sequence, near[at].id) for at, one in changed if at < old))
    founded = [(*one, sequence, topics[at - old]) for at, one in changed if at >= old]
    return [event.id for event in near] + _create(Event, corpus, [*fields, "topic"], founded)


def _create(
    model: type[Event | Topic], corpus: Corpus, fields: list[str], values: Sequence[Sequence[Any]]
) -> list[int]:
    """Insert rows and return their ids, which are the highest: a corpus has one writer."""
    rows.insert(model, ["corpus", *fields], ((corpus.pk, *row) for row in values))
    newest = model.objects.filter(corpus=corpus).order_by("-pk").values_list("pk", flat=True)
    return sorted(newest[: len(values)])
