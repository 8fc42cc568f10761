"""A table as a file to download."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain
from typing import Any

from django.http import FileResponse, Http404

from catalog.export.formats import write_csv, write_workbook

FORMATS = {
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "xlsx": (write_workbook, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
NAME_LENGTH = 60  # characters of up to four bytes, where file systems take 255 bytes


def download(
    name: str, format: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> FileResponse:
    """The name may be any text. An unknown format is not found."""
    if format not in FORMATS:
        raise Http404
    (write, content_type), file, remaining = FORMATS[format], BytesIO(), iter(rows)
    # A workbook gets its sheet, and with it the header, only with a first row.
    first = [next(remaining, ())] if format == "xlsx" else []
    write(map(list, chain([header], first, remaining)), file)
    file.seek(0)
    stem = "-".join(re.findall(r"\w+", name))[:NAME_LENGTH] or "galpi"
    return FileResponse(
        file, as_attachment=True, filename=f"{stem}.{format}", content_type=content_type
    )
