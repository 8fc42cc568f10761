"""A confusion matrix, as the squares of a picture."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.filing.comparing import Row
from catalog.taxonomy.tree import split_path

MOST_SHOWN = 20  # categories, the largest; the rest share a row and a column
MOST_LISTED = 15  # mix-ups
SIDE, MARGIN = 30, 170  # pixels of a square, and for the names
LONGEST_NAME = 22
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

    @property
    def is_dark(self) -> bool:
        return self.shade >= DARK


@dataclass(frozen=True)
class Matrix:
    headings: list[Heading]
    squares: list[Square]
    mix_ups: list[Row]
    side = SIDE
    margin = MARGIN

    @property
    def span(self) -> int:
        return SIDE * len(self.headings)


def matrix(cells: list[Row]) -> Matrix:
    """From a report's cells, which come largest first."""
    sizes = Counter[str]()
    for cell in cells:
        sizes.update({cell["filed"]: 0})
        sizes.update({cell["labelled"]: cell["documents"]})
    largest = [path for path, _size in sizes.most_common() if path]
    headings: dict[str | None, Heading] = {}

    def add(key: str | None, name: str, short: str) -> None:
        headings[key] = Heading(name, Truncator(short).chars(LONGEST_NAME), SIDE * len(headings))

    for path in sorted(largest[:MOST_SHOWN]):
        add(path, path, split_path(path)[-1])
    if largest[MOST_SHOWN:]:
        add("", _("Other categories"), _("Other categories"))
    add(None, _("No category"), _("No category"))

    counts, totals = Counter[tuple[Heading, Heading]](), Counter[Heading]()
    for cell in cells:
        row, column = (headings.get(cell[key]) or headings[""] for key in ("labelled", "filed"))
        counts[row, column] += cell["documents"]
        totals[row] += cell["documents"]
    squares = [
        Square(row, column, count, round(sqrt(count / totals[row]), 2))
        for (row, column), count in counts.items()
    ]
    mix_ups = [cell for cell in cells if cell["labelled"] != cell["filed"]]
    return Matrix(list(headings.values()), squares, mix_ups[:MOST_LISTED])
