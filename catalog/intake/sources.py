"""Any file that is no archive, as rows in the import format."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from shutil import copyfileobj
from typing import IO, Any

from django.utils.translation import gettext as _

from catalog.intake import archives, documents, limits, tables
from catalog.intake.columns import fields_of
from catalog.intake.errors import BadFile, Unit, at_record, too_large, wrong_ending
from catalog.intake.readers import Rows, suffix_of
from catalog.intake.streams import inflated, storable
from catalog.intake.tables import Layout

KINDS = (*tables.SUFFIXES, *documents.READERS)
STREAMED = (".mbox", ".sgm", ".sgml", ".trec")  # collections, which may be of any size

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    """A file's rows, or those of one sheet."""

    rows: Rows
    unit: Unit | None = None  # what their numbers count; none if the file is one document
    sheet: str = ""
    is_table: bool = False

    def place(self, number: int) -> str:
        row = self.unit(number) if self.unit else ""
        named = {"sheet": self.sheet, "row": row}
        return _("sheet %(sheet)s, %(row)s") % named if self.sheet else row


def _kind(name: str) -> str:
    """Collections of plain texts often name them by a number alone."""
    suffix = suffix_of(name)
    return suffix if suffix.strip(".0123456789") else ".txt"


def is_known(name: str) -> bool:
    return _kind(name) in KINDS or archives.is_archive(name)


def check_name(name: str) -> None:
    if not is_known(name):
        raise wrong_ending([*KINDS, *archives.SUFFIXES])


def is_table(name: str, file: IO[bytes]) -> bool:
    kind = _kind(name)
    file.seek(0)
    return kind in tables.SUFFIXES and not (kind == ".json" and documents.is_json_feed(file))


@contextmanager
def _plain(name: str, file: IO[bytes]) -> Iterator[IO[bytes]]:
    if not name.lower().endswith(".gz"):
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        with inflated(file) as stream:
            copyfileobj(stream, copy)
        yield copy


def _documents(name: str, file: IO[bytes], encoding: str | None) -> Rows:
    kind = _kind(name)
    if archives.size_of(file) > limits.LARGEST_DOCUMENT and kind not in STREAMED:
        raise too_large(limits.LARGEST_DOCUMENT >> 20)
    reader = documents.READERS[".rss" if kind == ".json" else kind]
    try:
        for number, cells in enumerate(reader(name.removesuffix(".gz"), file, encoding), 1):
            yield number, storable(cells)
    except BadFile:
        raise
    except Exception as error:  # one file that trips a format's library must not stop the others
        logger.debug("%s cannot be read", name, exc_info=True)
        raise BadFile(_("it cannot be read (%s)") % type(error).__name__) from error


def parts(name: str, file: IO[bytes], layout: Layout, is_alone: bool = True) -> Iterator[Part]:
    """Among other files, a table need not have the columns that `layout` assigns."""
    if _kind(name) not in KINDS:
        raise BadFile(_("files of its kind cannot be imported"))
    if is_table(name, file):
        unit = tables.unit_of(name, file)
        for sheet, rows in tables.sheets(name, file, layout):
            yield Part(tables.mapped(name, rows, layout, is_alone), unit, sheet, is_table=True)
        return
    with _plain(name, file) as plain:
        rows = _documents(name.rpartition("/")[2], plain, layout.encoding)
        if not (first := list(islice(rows, 2))):
            raise BadFile(_("it holds no documents"))
        yield Part(chain(first, rows), at_record if first[1:] else None)


def date_column(name: str, file: IO[bytes], layout: Layout) -> Iterator[Any]:
    """Read while the file's rows are being read, which then go on where they were."""
    position = file.tell()
    try:
        for part in parts(name, file, layout, is_alone=False):
            for _number, cells in part.rows:
                if isinstance(cells, dict):
                    yield cells.get(fields_of(tuple(cells)).get("published", ""))
    finally:
        file.seek(position)
