"""Writing rows. Users' text stays text: no cell becomes a formula."""

import csv
import io
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from catalog.corpus.models import Corpus
from catalog.export.rows import rows_of
from catalog.intake.columns import ADDED_BY_EXPORT, FIELDS
from catalog.intake.records import NO_CATEGORY
from catalog.intake.workbooks import pieces
from catalog.rows import among, chunked

Ids = Sequence[int] | None  # of documents; None for all
Table = Iterator[list[Any]]  # the header, then the rows

SHEET_ROWS = 1_048_576  # what a workbook holds

_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")


def cell_of(value: Any) -> Any:
    if isinstance(value, list) and all(
        isinstance(v, str) and v not in NO_CATEGORY and not re.search("[;|,，、；[]", v)
        for v in value
    ):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _table(corpus: Corpus, ids: Ids) -> Table:
    documents = corpus.documents.order_by("pk")
    parts = (
        [documents] if ids is None else (documents.filter(pk__in=among(c)) for c in chunked(ids))
    )
    metadata = (one for part in parts for one in part.values_list("metadata", flat=True).iterator())
    columns = list(dict.fromkeys(chain(FIELDS, ADDED_BY_EXPORT, chain.from_iterable(metadata))))
    yield columns
    for row in rows_of(corpus, ids):
        yield [cell_of(row.get(column)) for column in columns]


def write_json_lines(rows: Iterable[dict[str, Any]], file: IO[bytes]) -> None:
    file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in rows)


def write_csv(table: Table, file: IO[bytes]) -> None:
    """With a byte order mark, without which Excel does not read UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(
        [_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in table
    )
    text.detach()


def write_workbook(table: Table, file: IO[bytes]) -> None:
    """A text too long for its cell goes on in the cells after the row's end."""
    from xlsxwriter import Workbook

    header = next(table)
    with tempfile.TemporaryFile() as whole:
        with Workbook(whole, {"constant_memory": True, "use_zip64": True}) as workbook:
            sheet, at = workbook.add_worksheet(), 1
            _write_row(sheet, 0, header)
            for row in table:
                if at == SHEET_ROWS:
                    sheet, at = workbook.add_worksheet(), 1
                    _write_row(sheet, 0, header)
                _write_row(sheet, at, row)
                at += 1
        whole.seek(0)
        shutil.copyfileobj(whole, file)


def _write_row(sheet: Any, at: int, row: list[Any]) -> None:
    rest: list[str] = []
    for column, cell in enumerate(row):
        if isinstance(cell, str) or (isinstance(cell, int) and abs(cell) >= 10**15):
            first, *others = pieces(str(cell))
            sheet.write_string(at, column, first)
            rest += others
        else:
            sheet.write(at, column, cell)
    for column, piece in enumerate(rest, len(row)):
        sheet.write_string(at, column, piece)


WRITERS: dict[str, Callable[[Corpus, IO[bytes], Ids], None]] = {
    "jsonl": lambda corpus, file, ids: write_json_lines(rows_of(corpus, ids), file),
    "csv": lambda corpus, file, ids: write_csv(_table(corpus, ids), file),
    "xlsx": lambda corpus, file, ids: write_workbook(_table(corpus, ids), file),
}
