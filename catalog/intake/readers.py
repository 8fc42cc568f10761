"""Files to rows: JSON Lines and CSV, plain or gzipped."""

import gzip
import io
import json
import math
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any, NamedTuple, TypeVar

import chardet
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.intake.columns import fields_of, holds_words
from catalog.intake.delimited import split_rows
from catalog.intake.errors import BadFile, BadRow, NoHeader, grouped
from catalog.intake.limits import Allowance

Cells = dict[str, Any]
Rows = Iterator[tuple[int, Cells | BadRow]]  # each with the line on which it starts
Grid = Iterator[tuple[int, list[str] | BadRow]]  # rows whose cells have no names yet
Reader = Callable[[Iterator[str]], Rows]
Key = TypeVar("Key")

LONGEST_LINE = 20_000_000  # characters
SAMPLE = 200_000  # bytes that chardet sees
HEADER_LINES = 30  # in which a table's header is looked for
SEPARATORS = ",;\t|"

_UNDECODED = re.compile("[\udc80-\udcff]")
_ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")  # as export writes it
_NO_ROW = re.compile(r"\s*(?:```\w*\s*)?")  # blank, or the fence around what was pasted
_GZIP_ERRORS = (EOFError, zlib.error, gzip.BadGzipFile)
_WRONG_ENCODING = gettext_lazy("some of its bytes are not in the encoding of the rest of the file")


def _sample(stream: IO[bytes]) -> bytes:
    """Lines that say something about the encoding, which plain ASCII does not."""
    sample = b""
    blocks = iter(lambda: stream.read(SAMPLE) + stream.readline(SAMPLE), b"")
    with suppress(*_GZIP_ERRORS):  # they are reported when the rows get that far
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    stream.seek(0)
    return sample


def _encoding(sample: bytes) -> str | None:
    """chardet takes UTF-8 with one damaged byte for another encoding, and would garble it all."""
    decoded = sample.decode(errors="replace")
    beyond_ascii = len(decoded) - len(decoded.encode("ascii", "ignore"))
    if not sample or 0 < 10 * decoded.count("\ufffd") < beyond_ascii:
        return "utf-8"
    return chardet.detect(sample, prefer_superset=True)["encoding"]


@contextmanager
def decoded(stream: IO[bytes], encoding: str | None) -> Iterator[IO[str]]:
    """Of a seekable stream. Bytes that the encoding lacks come as surrogate escapes."""
    encoding = encoding or _encoding(_sample(stream))
    if not encoding:
        raise BadFile(_("it is not a text file"))
    text = io.TextIOWrapper(stream, encoding, "surrogateescape")
    try:
        yield text
    except UnicodeError:
        raise BadFile(_("it is cut short, or mixes encodings")) from None
    finally:
        if not stream.closed:
            text.detach()


def lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    with decoded(stream, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                cause = _("line %(line)d is longer than %(most)s characters")
                raise BadFile(cause % {"line": number, "most": grouped(LONGEST_LINE)})
            yield line.lstrip("\ufeff")


def storable(value: Any) -> Any:
    """Without NULs and halves of surrogate pairs, which no database takes."""
    if isinstance(value, str):
        return value.replace("\0", "").encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return list(map(storable, value)) if isinstance(value, list) else value


def _is_undecoded(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


# pandas writes NaN for null, and no database stores that or an infinity in JSON.
NUMBERS: dict[str, Any] = {"parse_constant": _finite, "parse_float": _finite}
_decode = json.JSONDecoder(**NUMBERS).decode


def json_record(value: Any, source: str) -> Cells | BadRow:
    if _is_undecoded(source):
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


class Header(NamedTuple):
    """How to know a table's header."""

    fields: Callable[[tuple[str, ...]], int]  # how many a row names; 0 without the needed ones
    needed: str | Promise

    def best(self, rows: dict[Key, list[str]]) -> Key:
        """The first row that will do, unless a wider one names more fields."""
        counts = {key: self.fields(tuple(cells[:1000])) for key, cells in rows.items()}
        candidates = [key for key in rows if counts[key]]
        if not candidates:
            raise NoHeader(_("no column is named %s; name them in the first row") % self.needed)
        best = candidates[0]
        for key in candidates:
            if counts[key] > counts[best] and len(rows[key]) > len(rows[best]):
                best = key
        return best


def _document_fields(cells: tuple[str, ...]) -> int:
    return len(fields_of(cells)) + 1 if holds_words(cells) else 0


DOCUMENTS = Header(_document_fields, gettext_lazy("title or text"))


def column_names(header: list[str]) -> list[str]:
    return [
        name if name and name not in header[:at] else f"{name or 'column'} {at + 1}"
        for at, name in enumerate(header)
    ]


def _table_row(names: list[str], cells: list[str]) -> Cells | BadRow:
    if any(map(str.strip, cells[len(names) :])):
        cause = _("it has %(cells)d fields, and the header has %(names)d")
        return BadRow(cause % {"cells": len(cells), "names": len(names)})
    if _is_undecoded("".join(cells)):
        return BadRow(str(_WRONG_ENCODING))
    cells += [""] * (len(names) - len(cells))
    values = (_GUARDED_FORMULA.sub("", cell.replace("\0", "").strip()) for cell in cells)
    return dict(zip(names, values, strict=False))


def read_table(lines: Iterator[str], expected: Header = DOCUMENTS) -> Rows:
    opening = list(islice(lines, HEADER_LINES))
    if not "".join(opening).strip():
        raise BadFile(_("it is empty"))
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
    names = column_names(storable(header))
    for number, cells in grid:
        if number <= start:
            continue
        if isinstance(cells, BadRow):
            yield number, cells
        elif not _NO_ROW.fullmatch("".join(cells)) and list(map(str.strip, cells)) != header:
            yield number, _table_row(names, cells)


READERS: dict[str, Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".csv": read_table,
    ".tsv": read_table,
}


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def reader_for(name: str) -> Reader:
    try:
        return READERS[suffix_of(name)]
    except KeyError:
        cause = _("its name must end in %s, with or without .gz")
        raise BadFile(cause % ", ".join(READERS)) from None


class _Inflating(gzip.GzipFile):
    def __init__(self, file: IO[bytes], size: int) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._allowance = Allowance(size)

    def _counted(self, data: bytes) -> bytes:
        self._allowance.spend(self.tell() - self._allowance.bytes)
        return data

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))


@contextmanager
def inflated(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """From its beginning, whether it is gzipped or not."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    stream: Any = _Inflating(file, size) if is_gzipped else file
    try:
        yield stream
    except _GZIP_ERRORS:
        raise BadFile(_("its gzip data is damaged or cut short")) from None


def read(reader: Reader, file: IO[bytes], encoding: str | None = None) -> Rows:
    with inflated(file) as stream:
        yield from reader(lines(stream, encoding))
