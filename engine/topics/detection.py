"""A batch of documents and the events near it in; the events that it founds or changes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from engine.text.tokens import Tokens
from engine.topics import centroids
from engine.topics.rarity import Rarity
from engine.topics.single_pass import single_pass
from engine.vectors.counts import count_terms

REACH = 28.0
TITLE_WEIGHT = 2


class Summary(NamedTuple):
    """All that the detector remembers of an event."""

    day: float  # the mean of its documents' days
    size: int
    centroid: bytes


@dataclass(frozen=True)
class Detection:
    """Events are numbered by their place among the known ones, and new ones after those."""

    events: list[int]  # of each document
    novelty: list[float]  # of each document
    changed: dict[int, Summary]  # the events that were founded or joined
    topics: dict[int, int]  # of the events that need a new one: a known id, or -1, -2... if new


def summarise(documents: Sequence[Tokens], days: Sequence[float], rarity: Rarity) -> Summary:
    """The event that consists of these documents."""
    counts, rows = count_terms(documents, TITLE_WEIGHT), np.arange(len(days))
    total = centroids.add_up(centroids.vectors_of(counts, rarity), rows, np.zeros_like(rows))
    return Summary(float(np.mean(days)), len(days), centroids.encode(total, counts.hashes)[0])


def detect(
    documents: Sequence[Tokens],
    days: Sequence[float],
    known: Sequence[Summary],
    topics: Sequence[int],
    rarity: Rarity,
) -> Detection:
    """Group documents, given the known events and their topics' ids. `rarity` learns the batch."""
    counts = count_terms(documents, TITLE_WEIGHT)
    rarity.learn(counts)
    vectors = centroids.vectors_of(counts, rarity)
    stored, hashes = centroids.decode([event.centroid for event in known], counts.hashes)
    vectors.resize(len(documents), len(hashes))
    matrix, old = vstack([stored, vectors], "csr"), len(known)
    sizes = np.array([event.size for event in known] + [1] * len(days), float)
    when = np.array([event.day for event in known] + list(days), float)
    groups, novelty = single_pass(matrix, sizes, when, np.arange(old), 0.2, REACH)
    events = np.unique(groups, return_inverse=True)[1]
    sums = centroids.add_up(matrix, np.arange(len(events)), events)
    size = np.bincount(events, sizes)
    day = np.bincount(events, sizes * when) / size
    changed = np.unique(events[old:])
    blobs = centroids.encode(sums[changed], hashes)
    summaries = map(Summary, day[changed].tolist(), size[changed].astype(int).tolist(), blobs)
    _, firsts, numbers = np.unique(np.array(topics, int), return_index=True, return_inverse=True)
    leaders = single_pass(sums, size, day, firsts[numbers], 0.08, REACH)[0].tolist()
    placed = {
        event: topics[leader] if leader < old else old - 1 - leader
        for event, leader in enumerate(leaders[old:], old)
    }
    return Detection(
        events[old:].tolist(),
        novelty[old:].tolist(),
        dict(zip(changed.tolist(), summaries, strict=True)),
        placed,
    )
