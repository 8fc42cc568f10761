"""The stored events that a batch may join: a bounded number, near its documents' days."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catalog.corpus.models import Corpus

MOST_EVENTS = 6000  # on either side of a batch; about a week of a thousand documents a day
FEWEST_EVENTS = 100  # for a stray date, which must not take the share of the others


class Stored(NamedTuple):
    id: int
    topic: int
    day: float
    size: int
    centroid: bytes


def _spells(days: Sequence[float], reach: float) -> Iterator[list[float]]:
    """The days in order, parted wherever their windows do not meet."""
    spell: list[float] = []
    for day in sorted(days):
        if spell and day - spell[-1] > 2 * reach:
            yield spell
            spell = []
        spell.append(day)
    if spell:
        yield spell


def events_near(corpus: Corpus, days: Sequence[float], reach: float) -> list[Stored]:
    """The events within `reach` of the days, oldest first; the nearest, if there are too many."""
    events = corpus.events.values_list("pk", *Stored._fields[1:])
    found = []
    for spell in _spells(days, reach):
        share = max(MOST_EVENTS * len(spell) // len(days), FEWEST_EVENTS)
        middle = spell[len(spell) // 2]
        before = events.filter(day__gte=spell[0] - reach, day__lte=middle)
        after = events.filter(day__gt=middle, day__lte=spell[-1] + reach)
        found += before.order_by("-day", "-sequence", "-pk")[:share]
        found += after.order_by("day", "sequence", "pk")[:share]
    return list(map(Stored._make, sorted(found)))
