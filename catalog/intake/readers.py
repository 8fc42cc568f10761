"""Files to rows: JSON Lines and CSV, plain or gzipped."""

import json
import math
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.intake.delimited import split_rows
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.headers import HEADER_LINES, Header, column_names
from catalog.intake.streams import inflated, is_undecoded, lines, storable

Cells = dict[str, Any]
Rows = Iterator[tuple[int, Cells | BadRow]]  # each with the line on which it starts
Grid = Iterator[tuple[int, list[str] | BadRow]]  # rows whose cells have no names yet
Reader = Callable[[Iterator[str]], Rows]

JSON_LINES, DELIMITED = (".jsonl", ".ndjson"), (".csv", ".tsv")
SEPARATORS = ",;\t|"

_ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")  # as export writes it
_NO_ROW = re.compile(r"\s*(?:```\w*\s*)?")  # blank, or the fence around what was pasted
_WRONG_ENCODING = gettext_lazy("some of its bytes are not in the encoding of the rest of the file")


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


# pandas writes NaN for null, and no database stores that or an infinity in JSON.
NUMBERS: dict[str, Any] = {"parse_constant": _finite, "parse_float": _finite}
_decode = json.JSONDecoder(**NUMBERS).decode


def json_record(value: Any, source: str) -> Cells | BadRow:
    if is_undecoded(source):
        return BadRow(str(_WRONG_ENCODING))
    if not isinstance(value, dict):
        return BadRow(_("it is not a JSON object"))
    is_odd = "\0" in source or ("\\u" in source and _ODD_ESCAPE.search(source))
    return storable(value) if is_odd else value


def _json_row(line: str) -> Cells | BadRow:
    try:
        return json_record(_decode(line), line)
    except json.JSONDecodeError as error:
        if line[error.pos :].strip() == "," and error.msg == "Extra data":  # as in an array
            return _json_row(line[: error.pos])
        cause = _("it is not JSON (%(cause)s, column %(column)d)")
        return BadRow(cause % {"cause": error.msg.lower(), "column": error.colno})
    except (RecursionError, ValueError):
        return BadRow(_("it is nested too deeply, or holds too long a number"))


def read_json_lines(lines: Iterator[str]) -> Rows:
    numbered = enumerate(lines, 1)
    return ((n, _json_row(line)) for n, line in numbered if not _NO_ROW.fullmatch(line))


def _unguarded(cell: str) -> str:
    return _GUARDED_FORMULA.sub("", cell.replace("\0", "").strip())


def _table_row(names: list[str], cells: list[str]) -> Cells | BadRow:
    if any(map(str.strip, cells[len(names) :])):
        cause = _("it has %(cells)d fields, and the header has %(names)d")
        return BadRow(cause % {"cells": len(cells), "names": len(names)})
    if is_undecoded("".join(cells)):
        return BadRow(str(_WRONG_ENCODING))
    cells += [""] * (len(names) - len(cells))
    return dict(zip(names, map(_unguarded, cells), strict=False))


def read_table(lines: Iterator[str], expected: Header) -> Rows:
    opening = list(islice(lines, HEADER_LINES))
    splits = {
        (number, separator): cells
        for separator in SEPARATORS
        for number, cells in split_rows(opening, separator)
        if isinstance(cells, list)
    }
    widest_first = sorted(splits, key=lambda key: (key[0], -len(splits[key])))
    start, separator = expected.best({key: splits[key] for key in widest_first})
    grid = split_rows(chain(opening, lines), separator)
    yield from rows_under(splits[start, separator], start, grid)


def rows_under(header: list[str], start: int, grid: Grid) -> Rows:
    """`start` is the header's line."""
    header = [cell.strip() for cell in header]
    names = column_names([_unguarded(name) for name in storable(header)])
    for number, cells in grid:
        if number <= start:
            continue
        if isinstance(cells, BadRow):
            yield number, cells
        elif not _NO_ROW.fullmatch("".join(cells)) and list(map(str.strip, cells)) != header:
            yield number, _table_row(names, cells)


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _not_all_blank(lines: Iterator[str]) -> Iterator[str]:
    is_blank = True
    for line in lines:
        is_blank = is_blank and not line.strip()
        yield line
    if is_blank:
        raise BadFile(_("it is empty"))


def read(
    reader: Reader, file: IO[bytes], encoding: str | None = None, may_be_empty: bool = False
) -> Rows:
    with inflated(file) as stream:
        text = lines(stream, encoding)
        yield from reader(text if may_be_empty else _not_all_blank(text))
