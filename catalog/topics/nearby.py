"""The stored events that a batch may join: a bounded number, near its documents' days."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catalog.corpus.models import Corpus
from engine.topics.rules import MEMORY, REACH

MOST_EVENTS = 4000  # on either side of a batch; a week's worth at a thousand documents a day
FEWEST_EVENTS = 100  # for a stray date, which must not take the share of the others


class Stored(NamedTuple):
    id: int
    topic: int
    day: float
    size: int
    centroid: bytes


def _spells(days: Sequence[float]) -> Iterator[list[float]]:
    """The days in order, parted wherever their windows do not meet."""
    spell: list[float] = []
    for day in sorted(days):
        if spell and day - spell[-1] > 2 * REACH:
            yield spell
            spell = []
        spell.append(day)
    if spell:
        yield spell


def events_near(corpus: Corpus, days: Sequence[float]) -> list[Stored]:
    """The events around the days, oldest first; the nearest, if there are too many."""
    events = corpus.events.filter(size__gt=0).values_list("pk", *Stored._fields[1:])
    found: list[tuple[int, int, float, int, bytes]] = []
    covered = min(days, default=0) - MEMORY
    for spell in _spells(days):
        share = max(MOST_EVENTS * len(spell) // len(days), FEWEST_EVENTS)
        middle = spell[len(spell) // 2]
        start, covered = max(covered, spell[0] - MEMORY), spell[-1] + REACH
        before = events.filter(day__gt=start, day__lte=middle)
        after = events.filter(day__gt=middle, day__lte=covered)
        found += before.order_by("-day", "-sequence", "-pk")[:share]
        found += after.order_by("day", "sequence", "pk")[:share]
    return list(map(Stored._make, sorted(found)))
