"""An event that turns out to hold two happenings, such as two earthquakes, is parted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import log2

import numpy as np

from engine.arrays import Bools, Floats
from engine.topics.detection import summarise
from engine.topics.rarity import Rarity
from engine.topics.records import Detection, Known, Member, Split
from engine.topics.rules import Settings
from engine.topics.weights import Evidence

SMALLEST_PART = 4  # documents
LARGEST_EVENT = 64
LOOKS = 3  # at an event while its size doubles
FEWEST_TERMS = 25  # headlines of one event fall into camps by their wording alone
KINSHIP = 0.6  # the mean cosine between two parts, over that within them, below which they part


def due(known: Sequence[Known], found: Detection, settings: Settings) -> set[int]:
    """The events that have grown enough for another look."""
    if settings.threshold is not None:
        return set()
    before = {event.id: event.size for event in known}
    return {
        event
        for event, (_, size, _) in found.changed.items()
        if 2 * SMALLEST_PART <= size <= LARGEST_EVENT
        and int(LOOKS * log2(size)) > int(LOOKS * log2(before.get(event) or 1))
    }


def is_one_language(members: Sequence[Member]) -> bool:
    """Otherwise words would part an event by language. One stray report is too few for that."""
    counts = Counter(member.tokens.language for member in members)
    return counts.total() - max(counts.values(), default=0) <= 1


def splits(
    events: Mapping[int, list[Member]], rarity: Rarity, settings: Settings
) -> Iterator[Split]:
    """Members come in order of arrival, and the part with the first of them stays."""
    if not events:
        return
    documents = [member.tokens for members in events.values() for member in members]
    matrix, start = Evidence.of(documents).vectors(rarity), 0
    for event, members in events.items():
        vectors, start = matrix[start : start + len(members)], start + len(members)
        if len(members) < 2 * SMALLEST_PART or vectors.nnz < FEWEST_TERMS * len(members):
            continue
        cosines = (vectors @ vectors.T).toarray().astype(float)
        leaves = _leaving(cosines, settings.rules.merge_events.threshold)
        if leaves.any():
            parts = [[members[at] for at in np.flatnonzero(side)] for side in (~leaves, leaves)]
            rest, new = (
                summarise([one.tokens for one in part], [one.day for one in part], rarity)
                for part in parts
            )
            yield Split(event, [member.id for member in parts[1]], rest, new)


def _leaving(cosines: Floats, merging: float) -> Bools:
    """Cut along the first principal component, unless the parts are akin or would merge again."""
    count = len(cosines)
    centring = np.eye(count) - 1 / count
    ranks = np.linalg.eigh(centring @ cosines @ centring)[1][:, -1].argsort().argsort()
    sides = ranks < np.arange(SMALLEST_PART, count - SMALLEST_PART + 1)[:, None]
    between = (sides @ cosines * ~sides).sum(1)
    within = np.array([(side @ cosines * side).sum(1) for side in (sides, ~sides)])
    centroid_cosines = between / np.sqrt(within.prod(0)).clip(1e-9)
    cut = centroid_cosines.argmin()
    sizes = np.array([sides[cut].sum(), count - sides[cut].sum()])
    cohesion = np.sqrt(((within[:, cut] - sizes).clip(0) / sizes / (sizes - 1)).prod())
    parts = centroid_cosines[cut] < merging and between[cut] / sizes.prod() < KINSHIP * cohesion
    return (sides[cut] != sides[cut, 0]) & parts
