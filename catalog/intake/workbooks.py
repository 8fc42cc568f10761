"""A spreadsheet's rows, as text."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import SEEK_END, BytesIO
from itertools import islice
from typing import IO, Any

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake import limits
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.headers import HEADER_LINES, Header, column_names
from catalog.intake.readers import Grid, Rows
from catalog.intake.streams import storable

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def _text(cell: Any) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer()  # calamine gives 400 as 400.0
    return storable(str(int(cell) if is_whole else cell))


def _check_size(file: IO[bytes]) -> None:
    if not (size := file.seek(0, SEEK_END)):
        raise BadFile(_("it is empty"))
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):  # XLS is no ZIP
        allowance = limits.Allowance(size)
        size = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        allowance.spend(size)
    if size > limits.LARGEST_WORKBOOK:
        cause = _("it unpacks to over %s MB; save it as CSV")
        raise BadFile(cause % grouped(limits.LARGEST_WORKBOOK >> 20))
    file.seek(0)


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Grid]]:
    """The sheets that hold anything, by name. Calamine keeps one at a time in memory."""
    from python_calamine import CalamineError, CalamineWorkbook

    _check_size(file)
    try:
        book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start:
                yield name, enumerate((list(map(_text, row)) for row in sheet.iter_rows()), 1)
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise BadFile(_("a sheet spans too many cells; delete the far ones")) from None
        raise BadFile(_("it is not a workbook, or is damaged or locked with a password")) from None


def _is_full(cell: str) -> bool:
    """A cell's length is counted in UTF-16, so there may be room left for half an emoji."""
    is_long = 2 * len(cell) >= limits.CELL_LENGTH - 1
    return is_long and len(cell.encode("utf-16-le")) // 2 >= limits.CELL_LENGTH - 1


def pieces(text: str) -> Iterator[str]:
    """A cell for each. Only the last is not full, even if that leaves it empty."""
    while _is_full(piece := text[: limits.CELL_LENGTH]):
        piece = piece.encode("utf-16-le")[: 2 * limits.CELL_LENGTH].decode("utf-16-le", "ignore")
        text = text[len(piece) :]
        yield piece
    yield text


def _rejoin(cells: list[str], width: int) -> None:
    rest = iter(range(width, len(cells)))
    for at in range(width):
        piece = cells[at]
        while _is_full(piece) and (further := next(rest, None)):
            piece, cells[further] = cells[further], ""
            cells[at] += piece


def rows_under(header: list[str], grid: Grid) -> Rows:
    header = [cell.strip() for cell in header]
    names = column_names(header)
    width = max((at for at, name in enumerate(header, 1) if name), default=0)
    for number, cells in grid:
        if not isinstance(cells, BadRow):
            _rejoin(cells, width)
            cells = [cell.strip() for cell in cells]
            if any(cells) and cells != header:
                yield number, dict(zip(names, cells, strict=True))


def openings(file: IO[bytes]) -> dict[tuple[str, int], list[str]]:
    """The first rows of every sheet, by its name and their number."""
    rows = ((name, *row) for name, grid in sheets(file) for row in islice(grid, HEADER_LINES))
    return {(name, number): cells for name, number, cells in rows if isinstance(cells, list)}


def read_workbook(content: bytes, expected: Header) -> Rows:
    """From the sheet with the best header."""
    first_rows = openings(BytesIO(content))
    sheet, top = expected.best(first_rows)
    grid = next(grid for name, grid in sheets(BytesIO(content)) if name == sheet)
    return rows_under(first_rows[sheet, top], islice(grid, top, None))
