"""Lines to rows of cells, such that a stray quotation mark costs one row at most."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from catalog.intake.errors import BadRow

LONGEST_CELL = 20_000_000  # characters


def split_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str] | BadRow]]:
    """Each row, with the number of the line on which it starts."""
    csv.field_size_limit(LONGEST_CELL)
    padding = re.compile(rf'(?<!")((?:"")*") +(?={re.escape(separator)}|$)')  # after a closing mark
    numbered, again = enumerate(lines, 1), deque[tuple[int, str]]()
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        while line := again.popleft() if again else next(numbered, None):
            taken.append(line)
            yield padding.sub(r"\1", line[1]) if '" ' in line[1] else line[1]

    while True:
        try:
            for cells in csv.reader(
                take(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            (number, line), *swallowed = taken
            again.extendleft(reversed(swallowed))
            taken.clear()
            if swallowed or line.count('"') % 2:
                yield number, BadRow(_("a quotation mark in it is never closed"))
            else:  # "We will win" says coach
                yield number, _literally(line, separator)


def _literally(line: str, separator: str) -> list[str]:
    """Only a cell that is quoted from end to end loses its marks."""
    mark = re.escape(separator)
    cells = re.findall(
        rf'(?:^|{mark})(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', line.rstrip("\n")
    )
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]
