"""A spreadsheet's rows, as text."""

from io import BytesIO
from typing import Any

from catalog.intake.errors import BadFile
from catalog.intake.readers import HEADER_LINES, Header, Rows, column_names, storable


def _text(cell: Any) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer()  # calamine gives 400 as 400.0
    return storable(str(int(cell) if is_whole else cell)).strip()


def read_workbook(content: bytes, expected: Header) -> Rows:
    """From the sheet with the best header."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        sheets = [
            [list(map(_text, row)) for row in one.to_python(skip_empty_area=False)] for one in found
        ]
    except CalamineError:
        raise BadFile("it is not a workbook, or is damaged or locked with a password") from None
    sheet, top = expected.best(
        {
            (n, at): row
            for n, rows in enumerate(sheets)
            for at, row in enumerate(rows[:HEADER_LINES])
        }
    )
    header, *rows = sheets[sheet][top:]
    names = column_names(header)
    for number, cells in enumerate(rows, top + 2):
        if any(cells) and cells != header:
            yield number, dict(zip(names, cells, strict=True))
