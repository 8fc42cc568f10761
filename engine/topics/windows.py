"""The stretches of days from which a batch takes the events that it may join. Cheap to import."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.topics.rules import MEMORY, REACH

MOST_EVENTS = 4000  # on either side of a batch; a week's worth at a thousand documents a day
FEWEST_EVENTS = 100  # for a stray date, which must not take the share of the others


class Window(NamedTuple):
    """Asks for the `share` events nearest to `middle` on either side, after `start` up to `end`."""

    start: float
    middle: float
    end: float
    share: int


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


def windows(days: Sequence[float]) -> Iterator[Window]:
    covered = min(days, default=0) - MEMORY
    for spell in _spells(days):
        share = max(MOST_EVENTS * len(spell) // len(days), FEWEST_EVENTS)
        start, covered = max(covered, spell[0] - MEMORY), spell[-1] + REACH
        yield Window(start, spell[len(spell) // 2], covered, share)
