"""A table of documents in any format, with its columns as the user has assigned them."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from statistics import median
from typing import IO

from django.utils.translation import gettext as _

from catalog.intake import readers, workbooks
from catalog.intake.columns import assigned, fields_of, find_column, holds_words
from catalog.intake.delimited import split_rows
from catalog.intake.errors import (
    BadFile,
    BadRow,
    NoHeader,
    Unit,
    at_line,
    at_record,
    at_row,
)
from catalog.intake.headers import HEADER_LINES, Header
from catalog.intake.json_files import is_array, read_json
from catalog.intake.readers import SEPARATORS, Rows, suffix_of

SUFFIXES = (*readers.JSON_LINES, *readers.DELIMITED, ".json", *workbooks.SUFFIXES)
LONGEST_HEADING = 40  # characters
AGREEMENT = 0.8  # of the first rows, which a true separator splits into as many cells

_NO_SEPARATOR = "\x1f"
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class Layout:
    """What the user says about a table. What is left out is detected."""

    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # by field; "" for none
    has_header: bool = True

    @property
    def header(self) -> Header:
        def count(cells: tuple[str, ...]) -> int:
            names = assigned(cells, tuple(self.columns.items()))
            return len(fields_of(names)) + 1 if holds_words(names) else 0

        return Header(count, _("title or text"))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _guess_header(rows: dict[int, list[str]], has_header: bool) -> tuple[int, list[str]]:
    """Its number and its cells, where no name is recognised. Without one, 0 and empty cells."""
    rows = {number: cells for number, cells in rows.items() if _filled(cells)}
    if not rows:
        raise BadFile(_("it is empty"))
    usual = Counter(map(_filled, rows.values())).most_common(1)[0][0]
    first = next(number for number, cells in rows.items() if _filled(cells) >= usual)
    if has_header and usual == 1:  # a heading is much shorter than the texts under it
        length, *others = (len("".join(cells).strip()) for cells in rows.values())
        has_header = length <= LONGEST_HEADING and 2 * length < median(others or [0])
    return (first, rows[first]) if has_header else (0, [""] * max(map(len, rows.values())))


def _guess_separator(opening: list[str]) -> tuple[str, dict[int, list[str]]]:
    """With the rows that it gives."""
    candidates = []
    for separator in SEPARATORS + _NO_SEPARATOR:
        split = split_rows(opening, separator)
        rows = {n: cells for n, cells in split if isinstance(cells, list) and _filled(cells)}
        width, count = max(
            Counter(map(len, rows.values())).items(), key=itemgetter(1), default=(1, 0)
        )
        if separator == _NO_SEPARATOR or (width > 1 and count >= max(2, AGREEMENT * len(rows))):
            candidates.append((width, separator, rows))
    return max(candidates, key=itemgetter(0))[1:]


def _delimited(lines: Iterator[str], layout: Layout) -> Rows:
    opening = list(islice(lines, HEADER_LINES))
    if layout.has_header:
        with suppress(NoHeader):  # which comes before any further line is taken
            yield from readers.read_table(chain(opening, lines), layout.header)
            return
    separator, rows = _guess_separator(opening)
    start, header = _guess_header(rows, layout.has_header)
    yield from readers.rows_under(header, start, split_rows(chain(opening, lines), separator))


def _sheets(file: IO[bytes], layout: Layout) -> Iterator[tuple[str, Rows]]:
    """The sheet with the best header, and those that have its title and text."""
    openings: dict[str, dict[int, list[str]]] = {}
    for (name, number), cells in (every := workbooks.openings(file)).items():
        openings.setdefault(name, {})[number] = cells
    if not openings:
        raise BadFile(_("it is empty"))
    headers, expected = {}, layout.header
    for name, rows in openings.items() if layout.has_header else ():
        with suppress(NoHeader):
            headers[name] = (top := expected.best(rows)), rows[top]
    if headers:
        wanted = {"title", "text"} & set(fields_of(tuple(every[expected.best(every)])))
        headers = {n: one for n, one in headers.items() if set(fields_of(tuple(one[1]))) >= wanted}
    else:
        name = max(openings, key=lambda name: len(openings[name]))
        headers[name] = _guess_header(openings[name], layout.has_header)
    for name, grid in workbooks.sheets(file):
        if name in headers:
            top, header = headers[name]
            yield name * (len(headers) > 1), workbooks.rows_under(header, islice(grid, top, None))


def _format(name: str, file: IO[bytes]) -> str:
    """Its suffix, but for an array that was saved under the name of JSON Lines."""
    suffix = suffix_of(name)
    return ".json" if suffix in readers.JSON_LINES and is_array(file) else suffix


def sheets(name: str, file: IO[bytes], layout: Layout) -> Iterator[tuple[str, Rows]]:
    """With the columns' own names. Only a workbook has several, and only then are they named."""
    if (suffix := _format(name, file)) in workbooks.SUFFIXES:
        yield from _sheets(file, layout)
    elif suffix == ".json":
        yield "", read_json(file, layout.header, layout.encoding)
    elif suffix in readers.JSON_LINES:
        yield "", readers.read(readers.read_json_lines, file, layout.encoding)
    else:
        yield "", readers.read(partial(_delimited, layout=layout), file, layout.encoding)


def unit_of(name: str, file: IO[bytes]) -> Unit:
    """What its rows' numbers count."""
    suffix = _format(name, file)
    return at_row if suffix in workbooks.SUFFIXES else at_record if suffix == ".json" else at_line


def peek(rows: Rows) -> tuple[list[readers.Cells], Rows]:
    """The first good rows, and all rows. Damage among the first waits for its turn."""
    opening, damage = [], []
    try:
        for row in islice(rows, HEADER_LINES):
            opening.append(row)
    except BadFile as error:
        if not opening:
            raise
        damage.append(error)

    def rest() -> Rows:
        if damage:
            raise damage[0]
        yield from ()

    good = [cells for _, cells in opening if not isinstance(cells, BadRow)]
    return good, chain(opening, rows, rest())


def columns_of(sample: list[readers.Cells]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(sample)))


def lone_text(sample: list[readers.Cells]) -> dict[str, str]:
    """The only column with anything in it is the text, whatever its name, if it is mostly words."""
    filled = columns_of([{name: one for name, one in row.items() if one} for row in sample])
    if len(filled) != 1 or fields_of(filled) or holds_words(columns_of(sample)):
        return {}
    cells = (row.get(filled[0]) for row in sample)
    wordy = sum(isinstance(cell, str) and bool(_WORD.search(cell)) for cell in cells)
    return {"text": filled[0]} if 2 * wordy > len(sample) else {}


def mapped(name: str, rows: Rows, layout: Layout, is_strict: bool = True) -> Rows:
    """In the import format. Unless `is_strict`, a table need not have the assigned columns."""
    sample, rows = peek(rows)
    columns, chosen = columns_of(sample), layout.columns
    named = list(filter(None, chosen.values()))
    missing = [column for column in named if sample and find_column(columns, column) is None]
    if missing and is_strict:
        cause = _("it has no column %(wanted)r, only %(columns)s")
        raise BadFile(cause % {"wanted": missing[0], "columns": ", ".join(columns)[:300]})
    if missing and missing == named:  # the choices were meant for another table
        chosen = {}
    if not holds_words(assigned(columns, tuple(chosen.items()))):
        chosen = lone_text(sample) | chosen
    choices = tuple(chosen.items())
    is_json = suffix_of(name) in (".json", *readers.JSON_LINES)  # whose rows may be updates alone
    if sample and not is_json and not holds_words(assigned(columns, choices)):
        cause = _(
            "no column is named title or text; name them in the first row, or say which they are"
            " with --column, or in the preview on the upload page"
        )
        raise BadFile(cause)
    return ((number, _renamed(cells, choices)) for number, cells in rows) if choices else rows


def _renamed(
    cells: readers.Cells | BadRow, choices: tuple[tuple[str, str], ...]
) -> readers.Cells | BadRow:
    if isinstance(cells, BadRow):
        return cells
    return dict(zip(assigned(tuple(cells), choices), cells.values(), strict=True))
