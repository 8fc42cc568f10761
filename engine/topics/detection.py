"""A batch and the events near it in; the events that it founds, joins or unites out."""

from collections.abc import Sequence
from statistics import mean

import numpy as np
from scipy.sparse import vstack

from engine.arrays import Bools, Hashes, Ints
from engine.text.tokens import Tokens
from engine.topics import centroids
from engine.topics.bridging import bridge
from engine.topics.crossing import Crossing
from engine.topics.items import Items
from engine.topics.merging import merge
from engine.topics.novelty import novelty
from engine.topics.rarity import Rarity
from engine.topics.records import Detection, Known, Review, Summary
from engine.topics.rules import DEFAULT, Rules, Settings
from engine.topics.single_pass import Passage, single_pass
from engine.topics.textbook import textbook_pass
from engine.topics.weights import Evidence

TRACE = 1e-3  # the weight left to the centroid of an event that has lost all its documents


def summarise(
    documents: Sequence[Tokens], days: Sequence[float], rarity: Rarity, settings: Settings = DEFAULT
) -> Summary:
    """The event that consists of these documents."""
    evidence = _evidence(documents, settings)
    total = centroids.add_up(evidence.vectors(rarity), np.zeros(len(days), int))
    return Summary(mean(days), len(days), *centroids.encode(total, evidence.counts.hashes))


def detect(
    documents: Sequence[Tokens],
    days: Sequence[float],
    known: Sequence[Known],
    rarity: Rarity,
    settings: Settings = DEFAULT,
    review: Review | None = None,
    crossing: Crossing | None = None,
) -> Detection:
    """Group documents, given the known events, and merge if asked to. `rarity` learns the batch."""
    evidence, old = _evidence(documents, settings), len(known)
    rarity.learn(evidence.counts)
    strands = _strands(crossing, known, rarity) if crossing else []
    items, hashes = _stack([*known, *strands], evidence, days, rarity)
    further: list[tuple[int, int]] = []
    if settings.threshold is None:
        passage = single_pass(items, old + len(strands), settings.rules.join_event)
        if strands:
            items, passage = _without(strands, known, items, passage)
        groups, nearest, novelties = passage.groups, passage.nearest, novelty(passage)
        events = items.gather(groups)
    else:
        groups, further, cosines, nearest = textbook_pass(
            items, old, settings.threshold, settings.joins_all
        )
        novelties, events = (1 - cosines).clip(0, 1), _gather_all(items, groups, further)

    changed = np.zeros(len(events.days), bool)
    changed[groups[old:]] = changed[[group for _, group in further]] = True
    grown = changed.copy()
    survivors: Ints = np.arange(len(changed))
    if review:
        grown[:old] |= np.array([event.sequence >= review.since for event in known], bool)
    if review and settings.threshold is None:
        survivors = _merge_events(events, grown, known, review, settings.rules)
    if crossing:
        bonds = _bonds(len(changed), known, crossing.decided)
        groups[old:], heads, doubts = bridge(crossing, known, survivors[groups], *bonds)
        survivors, changed[groups[old:]] = heads[survivors], True
        novelties[old:] = np.minimum(novelties[old:], doubts)
    live, places = np.unique(survivors, return_inverse=True)
    absorbed = np.flatnonzero(survivors != np.arange(len(survivors)))
    changed[survivors[absorbed]] = True
    if crossing:  # documents may have moved
        events = items.gather(places[groups])
    elif len(absorbed):
        events = events.gather(places)

    kept = [known[at] for at in live[live < old].tolist()]
    ids = np.append([event.id for event in kept], -1 - np.arange(len(live) - len(kept))).astype(int)
    id_of, touched = ids[places], np.flatnonzero(changed[live])
    topics, merged_topics = _topics(events, kept, (grown | changed)[live], review, settings.rules)
    own, other = id_of[groups[old:]], id_of[nearest[old:]]
    return Detection(
        events=own.tolist(),
        further=[(item - old, id_of.item(group)) for item, group in further],
        novelty=novelties[old:].tolist(),
        nearest=np.where((nearest[old:] < 0) | (other == own), None, other).tolist(),  # type: ignore[call-overload]
        changed=dict(zip(ids[touched].tolist(), _summaries(events, touched, hashes), strict=True)),
        topics=dict(zip(ids[len(kept) :].tolist(), topics, strict=True)),
        merged_events={known[at].id: id_of.item(at) for at in absorbed.tolist() if at < old},
        merged_topics=merged_topics,
    )


def _evidence(documents: Sequence[Tokens], settings: Settings) -> Evidence:
    return Evidence.of(documents) if settings.threshold is None else Evidence.plain(documents)


def _stack(
    known: Sequence[Known], evidence: Evidence, days: Sequence[float], rarity: Rarity
) -> tuple[Items, Hashes]:
    """The known events and then the documents, and each column's hash."""
    vectors = evidence.vectors(rarity)
    stored, hashes = centroids.decode([event.centroid for event in known], evidence.counts.hashes)
    sizes = np.array([event.size for event in known] + [1] * len(days), float)
    stored.data[np.repeat(sizes[: len(known)] == 0, np.diff(stored.indptr))] *= TRACE
    vectors.resize(len(days), len(hashes))
    when = np.array([event.day for event in known] + list(days), float)
    return Items(vstack([stored, vectors], "csr"), sizes, when), hashes


def _strands(crossing: Crossing, known: Sequence[Known], rarity: Rarity) -> list[Known]:
    """One language's part of an event, whose words the others' would drown in the whole."""
    events = {event.id: event for event in known}
    return [
        events[event]._replace(
            **summarise([m.tokens for m in members], [m.day for m in members], rarity)._asdict()
        )
        for event, members in crossing.strands
    ]


def _without(
    strands: Sequence[Known], known: Sequence[Known], items: Items, passage: Passage
) -> tuple[Items, Passage]:
    """Whatever joined a strand has joined its event."""
    place, old = {event.id: at for at, event in enumerate(known)}, len(known)
    rows = np.delete(np.arange(len(items.days)), np.s_[old : old + len(strands)])
    homes = np.r_[:old, [place[one.id] for one in strands], old : len(rows), -1]
    kept = Passage._make(values[rows] for values in passage)
    return items.take(rows), kept._replace(groups=homes[kept.groups], nearest=homes[kept.nearest])


def _gather_all(items: Items, groups: Ints, further: list[tuple[int, int]]) -> Items:
    rows = [*range(len(groups)), *(item for item, _ in further)]
    homes = np.array([*groups, *(group for _, group in further)], int)
    return items.take(np.array(rows, int)).gather(homes)


def _summaries(events: Items, rows: Ints, hashes: Hashes) -> list[Summary]:
    days, sizes = events.days[rows].tolist(), events.sizes[rows].astype(int).tolist()
    return list(map(Summary, days, sizes, centroids.encode(events.matrix[rows], hashes)))


def _merge_events(
    events: Items, grown: Bools, known: Sequence[Known], review: Review, rules: Rules
) -> Ints:
    return merge(events, grown, len(known), rules.merge_events, *_bonds(len(grown), known, review))


def _bonds(count: int, known: Sequence[Known], review: Review) -> tuple[Bools, Ints]:
    """Which events must survive, and the topic that each may not leave, or 0."""
    fixed, camps = np.zeros(count, bool), np.zeros(count, int)
    fixed[: len(known)] = [event.id in review.events for event in known]
    camps[: len(known)] = [
        event.topic * (event.id in review.events or event.topic in review.topics) for event in known
    ]
    return fixed, camps


def _topics(
    events: Items, known: Sequence[Known], grown: Bools, review: Review | None, rules: Rules
) -> tuple[list[int], dict[int, int]]:
    """The topic of each event after the known ones, and the known topics that were absorbed."""
    ids, numbers = np.unique(np.array([event.topic for event in known], int), return_inverse=True)
    old = len(ids)
    groups: Ints = np.append(numbers, old + np.arange(len(events.days) - len(known)))
    items = events._replace(runs_on=True).gather(groups)
    step = single_pass(items, old, rules.join_topic).groups
    groups = step[groups]
    survivors = np.arange(step.max(initial=-1) + 1)
    if review:
        fixed = np.isin(survivors, np.flatnonzero(np.isin(ids, list(review.topics))))
        grown, camps = np.isin(survivors, groups[grown]), np.zeros(len(fixed), int)
        survivors = merge(items.gather(step), grown, old, rules.merge_topics, fixed, camps)
    is_new = (survivors == np.arange(len(survivors)))[old:]
    id_of = np.append(ids, -is_new.cumsum())[survivors]
    moved = np.flatnonzero(id_of[:old] != ids)
    merged = dict(zip(ids[moved].tolist(), id_of[moved].tolist(), strict=True))
    return id_of[groups[len(known) :]].tolist(), merged
