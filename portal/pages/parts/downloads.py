"""Files to download."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain
from typing import IO, Any

from django.http import FileResponse, Http404

from catalog.export.formats import write_csv, write_workbook

TABLES = {"csv": write_csv, "xlsx": write_workbook}
TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}
NAME_LENGTH = 60  # characters of up to four bytes, where file systems take 255 bytes


def attachment(name: str, format: str, file: IO[bytes]) -> FileResponse:
    """The name may be any text."""
    file.seek(0)
    stem = "-".join(re.findall(r"\w+", name))[:NAME_LENGTH] or "galpi"
    return FileResponse(
        file, as_attachment=True, filename=f"{stem}.{format}", content_type=TYPES[format]
    )


def download(
    name: str, format: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> FileResponse:
    """A table. An unknown format is not found."""
    if format not in TABLES:
        raise Http404
    TABLES[format](map(list, chain([header], rows)), file := BytesIO())
    return attachment(name, format, file)
