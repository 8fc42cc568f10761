"""A confusion matrix, as the squares of a picture."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple
from unicodedata import east_asian_width

from django.utils.translation import gettext as _

from catalog.filing.comparing import Row
from catalog.taxonomy.tree import split_path

MOST_SHOWN = 20  # categories, the largest; the rest share a row and a column
MOST_LISTED = 15  # mix-ups
SIDE, LETTER = 28, 7  # pixels; a Han or Hangul character is as wide as two letters
LONGEST_NAME = 22  # letters
DARK = 0.65  # a square's shade from which its figure is written light


class Heading(NamedTuple):
    name: str
    short: str
    at: int  # pixels from the corner


class Square(NamedTuple):
    row: Heading
    column: Heading
    documents: int
    shade: float  # grows with its share of the row
    kind: str  # right, wrong, or mixed where small categories meet each other

    @property
    def is_dark(self) -> bool:
        return self.shade >= DARK


@dataclass(frozen=True)
class Matrix:
    headings: list[Heading]
    squares: list[Square]
    mix_ups: list[Row]
    side = SIDE

    @property
    def margin(self) -> int:
        return LETTER * (2 + max(_width(heading.short) for heading in self.headings))

    @property
    def span(self) -> int:
        return SIDE * len(self.headings)


def _width(name: str) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in name)


def _shortened(name: str) -> str:
    while _width(name) > LONGEST_NAME:
        name = name[:-2] + "…"
    return name


def matrix(cells: list[Row]) -> Matrix:
    """From a report's cells, which come largest first."""
    sizes = Counter[str]()
    for cell in cells:
        sizes.update({cell["filed"]: 0})
        sizes.update({cell["labelled"]: cell["documents"]})
    largest = [path for path, _size in sizes.most_common() if path]
    headings: dict[str | None, Heading] = {}

    def add(key: str | None, name: str, short: str) -> None:
        headings[key] = Heading(name, _shortened(short), SIDE * len(headings))

    for path in sorted(largest[:MOST_SHOWN]):
        add(path, path, split_path(path)[-1])
    if largest[MOST_SHOWN:]:
        add("", _("Other categories"), _("Other categories"))
    add(None, _("Nothing"), _("Nothing"))

    def kind(row: Heading, column: Heading) -> str:
        return "wrong" if row != column else "mixed" if row == headings.get("") else "right"

    counts, totals = Counter[tuple[Heading, Heading]](), Counter[Heading]()
    for cell in cells:
        row, column = (headings.get(cell[key]) or headings[""] for key in ("labelled", "filed"))
        counts[row, column] += cell["documents"]
        totals[row] += cell["documents"]
    squares = [
        Square(row, column, count, round(sqrt(count / totals[row]), 2), kind(row, column))
        for (row, column), count in counts.items()
    ]
    mix_ups = [cell for cell in cells if cell["labelled"] != cell["filed"]]
    return Matrix(list(headings.values()), squares, mix_ups[:MOST_LISTED])
