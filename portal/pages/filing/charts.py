"""Where the marks of a bar or line chart go.

Widths are in percent and heights in pixels, so a chart fits any screen and its text keeps its size.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

SHARES = ("accuracy", "micro_f1", "macro_f1", "precision", "recall", "f1", "confidence")

ROW, LONGEST_BAR = 42, 84  # the rest of the width is for the figure at a bar's end
CEILING, FLOOR = 22, 152  # of a line chart, with room for figures above and names below


class Mark(NamedTuple):
    name: str
    figure: str
    length: float  # as a bar
    top: int
    x: float  # as a point
    y: float


@dataclass(frozen=True)
class Series:
    name: str
    marks: list[Mark]

    @property
    def segments(self) -> list[tuple[Mark, Mark]]:
        return list(pairwise(self.marks))


@dataclass(frozen=True)
class Chart:
    caption: str
    series: list[Series]  # the first one's figures are written out
    ceiling = CEILING
    floor = FLOOR

    @property
    def height_as_bars(self) -> int:
        return ROW * len(self.series[0].marks)


def chart(
    caption: str,
    names: Sequence[str],
    series: Mapping[str, Sequence[float]],
    peak: float,
    written: Callable[[float], str],
) -> Chart:
    """The scale runs from zero to `peak`."""

    def mark(at: int, value: float) -> Mark:
        share = value / peak if peak else 0
        x, y = 100 * (at + 0.5) / len(names), FLOOR - share * (FLOOR - CEILING)
        length = round(share * LONGEST_BAR, 1)
        return Mark(names[at], written(value), length, at * ROW, round(x, 1), round(y, 1))

    drawn = (Series(name, [mark(*one) for one in enumerate(row)]) for name, row in series.items())
    return Chart(caption, list(drawn))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{number_format(round(100 * share, 1), 1)}%"


def in_percent(row: dict[str, Any]) -> dict[str, Any]:
    return row | {key: percent(row[key]) for key in SHARES if key in row}


def seconds(time: float) -> str:
    places = 2 if time < 1 else 1
    return _("%(seconds)s s") % {"seconds": number_format(round(time, places), places)}
