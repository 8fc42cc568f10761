"""For each arriving report, the earlier ones in other languages that may tell of the same event."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.text.tokens import Tokens
from engine.topics.marks import Marks, support
from engine.topics.records import Known, Member, Review, Sighting
from engine.topics.rules import REACH
from engine.vectors.meaning import directions

MOST_REPORTS = 10_000  # three days' worth at three thousand documents a day
SPAN = 5.0  # days between two reports, beyond which meaning does not join them
AGEING = 0.1  # what a score loses with the logarithm of one plus those days
FAINT = 0.35  # the cosine below which marks are not looked at
RIVALS = 64  # a report's nearest, among which its background is found
CANDIDATES = 8  # its nearest in other languages
STRANDS = 3  # its nearest in its own language, whose events it is also compared with by words
STRAND = 16  # the newest reports that stand for a language's part of an event
AT_ONCE = 256  # rows of cosines


class Crossing(NamedTuple):
    """Reports go by their places in `reports`, where the arriving ones are last."""

    reports: Sequence[Sighting]
    vectors: Floats
    matches: list[list[tuple[float, int]]]  # of each arriving one: scores and reports, best first
    rivals: list[list[tuple[float, int]]]  # and cosines and reports, in any language
    strands: list[tuple[int, list[Member]]]  # events, with their reports in one of their languages
    decided: Review


def within_sight(known: Sequence[Known], days: Sequence[float]) -> list[int]:
    """The events whose reports a batch is compared with: whole ones, the nearest in time first."""
    dates, when = np.sort(days), np.array([e.day for e in known])
    after = np.searchsorted(dates, when)
    gaps = np.minimum(*(abs(when - dates.take(at, mode="clip")) for at in (after - 1, after)))
    chosen, room = [], MOST_REPORTS
    for at in np.lexsort(([-event.sequence for event in known], gaps)):
        if gaps[at] < REACH and known[at].size <= room:
            chosen.append(known[at].id)
            room -= known[at].size
    return chosen


def cross(
    stored: Sequence[Sighting],
    arriving: Sequence[Sighting],
    read: Callable[[Collection[int]], Mapping[int, Tokens]],
    decided: Review,
) -> Crossing:
    """`read` gives reports' tokens by their ids, and is asked for few of them."""
    reports = [*stored, *arriving]
    vectors = directions([one.vector for one in reports])
    rivals, foreign, native = zip(*_neighbours(reports, vectors, len(stored)), strict=True)
    parts = _parts(stored, [at for near in native for _, at in near if at < len(stored)])
    compared = {reports[at].id for near in foreign for _, at in near}
    compared |= {one.id for one, near in zip(arriving, foreign, strict=True) if near}
    tokens = read(compared | {one.id for part in parts for one in part})
    marks = defaultdict(lambda: Marks({}, {}, {}), {pk: Marks.of(tokens[pk]) for pk in tokens})

    def score(cosine: float, one: Sighting, other: Sighting) -> float:
        age = AGEING * np.log1p(abs(one.day - other.day))
        return float(cosine + support(marks[one.id], marks[other.id]) - age)

    matches = [
        sorted(((score(cosine, one, reports[at]), at) for cosine, at in near), reverse=True)
        for one, near in zip(arriving, foreign, strict=True)
    ]
    strands = [
        (part[0].event, members)
        for part in parts
        if (members := [Member(m.id, m.day, tokens[m.id]) for m in part if m.id in tokens])
    ]
    return Crossing(reports, vectors, matches, list(rivals), strands, decided)


def _neighbours(
    reports: Sequence[Sighting], vectors: Floats, old: int
) -> Iterator[list[list[tuple[float, int]]]]:
    """Each arriving report's nearest earlier ones: in any language, in others, and in its own."""
    days = np.array([one.day for one in reports])
    languages: Ints = np.unique([one.language for one in reports], return_inverse=True)[1]
    for start in range(old, len(reports), AT_ONCE):
        block = vectors[start : start + AT_ONCE] @ vectors[: start + AT_ONCE].T
        for at, cosines in enumerate(block, start):
            near = np.flatnonzero(cosines[:at] > FAINT)
            is_own = languages[near] == languages[at]
            is_recent = abs(days[near] - days[at]) < SPAN
            kinds = (near, RIVALS), (near[~is_own & is_recent], CANDIDATES), (near[is_own], STRANDS)
            yield [_best(cosines, places, most) for places, most in kinds]


def _best(cosines: Floats, places: Ints, most: int) -> list[tuple[float, int]]:
    if len(places) > most:
        places = places[np.argpartition(-cosines[places], most)[:most]]
    return sorted(zip(cosines[places].tolist(), places.tolist(), strict=True), reverse=True)


def _parts(stored: Sequence[Sighting], wanted: list[int]) -> list[list[Sighting]]:
    """The wanted reports' languages' parts of their events, where an event has several."""
    events: dict[int, dict[str, list[Sighting]]] = defaultdict(lambda: defaultdict(list))
    for one in stored:
        events[one.event][one.language].append(one)
    keys = sorted({(stored[at].event, stored[at].language) for at in wanted})
    return [events[event][language][-STRAND:] for event, language in keys if len(events[event]) > 1]
