"""A batch of documents and the events near it in; the events that it founds or joins out."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from engine.arrays import Ints
from engine.text.tokens import Tokens
from engine.topics import centroids
from engine.topics.novelty import novelty
from engine.topics.rarity import Rarity
from engine.topics.rules import EVENTS, TOPICS, Rule
from engine.topics.single_pass import Items, single_pass
from engine.topics.weights import Evidence

TRACE = 1e-3  # the weight left to the centroid of an event that has lost all its documents


class Summary(NamedTuple):
    """All that the detector remembers of an event. At size 0, it can only be joined again."""

    day: float  # the mean of its documents' days
    size: int
    centroid: bytes


@dataclass(frozen=True)
class Detection:
    """Events are numbered by their place among the known ones, and new ones after those."""

    events: list[int]  # of each document
    novelty: list[float]  # of each document
    changed: dict[int, Summary]  # the events that were joined or founded, in order
    topics: list[int]  # of each new event: a known topic's id, or -1, -2... for new ones


def summarise(documents: Sequence[Tokens], days: Sequence[float], rarity: Rarity) -> Summary:
    """The event that consists of these documents."""
    evidence = Evidence.of(documents)
    total = centroids.add_up(evidence.vectors(rarity), np.zeros(len(days), int))
    return Summary(mean(days), len(days), *centroids.encode(total, evidence.counts.hashes))


def detect(
    documents: Sequence[Tokens],
    days: Sequence[float],
    known: Sequence[Summary],
    topics: Sequence[int],
    rarity: Rarity,
    rules: tuple[Rule, Rule] = (EVENTS, TOPICS),
) -> Detection:
    """Group documents, given the known events and their topics' ids. `rarity` learns the batch."""
    evidence = Evidence.of(documents)
    rarity.learn(evidence.counts)
    vectors, old = evidence.vectors(rarity), len(known)
    stored, hashes = centroids.decode([event.centroid for event in known], evidence.counts.hashes)
    sizes = np.array([event.size for event in known] + [1] * len(days), float)
    stored.data[np.repeat(sizes[:old] == 0, np.diff(stored.indptr))] *= TRACE
    vectors.resize(len(documents), len(hashes))
    when = np.array([event.day for event in known] + list(days), float)
    items = Items(vstack([stored, vectors], "csr"), sizes, when)

    passage = single_pass(items, old, rules[0])
    events = _gather(items, passage.groups, rules[0])
    changed = np.unique(passage.groups[old:])
    summaries = map(
        Summary,
        events.days[changed].tolist(),
        events.sizes[changed].astype(int).tolist(),
        centroids.encode(events.matrix[changed], hashes),
    )
    return Detection(
        passage.groups[old:].tolist(),
        novelty(passage)[old:].tolist(),
        dict(zip(changed.tolist(), summaries, strict=True)),
        _topics(events, topics, rules[1]),
    )


def _gather(items: Items, groups: Ints, rule: Rule) -> Items:
    """The groups as items of the next level."""
    sizes = np.bincount(groups, items.sizes).astype(float)
    days = np.full(len(sizes), -np.inf)
    np.maximum.at(days, groups, items.days)
    if not rule.runs_on:  # as an offset, so that equal days have exactly that mean
        days += np.bincount(groups, items.sizes * (items.days - days[groups])) / sizes.clip(1)
    return Items(centroids.add_up(items.matrix, groups), sizes, days)


def _topics(events: Items, known: Sequence[int], rule: Rule) -> list[int]:
    """The topic of each event after those whose topics are known."""
    ids, numbers = np.unique(np.array(known, int), return_inverse=True)
    groups: Ints = np.append(numbers, len(ids) + np.arange(len(events.days) - len(known)))
    items, step = events, groups
    for _ in range(2):  # the second pass unites new topics that began apart and grew together
        items = _gather(items, step, rule)
        step = single_pass(items, len(ids), rule).groups
        groups = step[groups]
    return np.append(ids, -1 - np.arange(len(groups)))[groups[len(known) :]].tolist()
