"""Hangul documents: HWP 5, which is binary, and HWPX. People mix up the two suffixes."""

import re
import struct
import zlib
from itertools import groupby
from typing import IO

import olefile
import syhwp
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from syhwp._hwp5 import _open_distributed, read_document_hwp5

from catalog.intake.documents import Documents, packages
from catalog.intake.documents.details import row
from catalog.intake.errors import BadFile
from catalog.intake.readers import Cells

MOST_RECORDS = 50_000_000  # bytes, unpacked; syhwp's own limit is for each section, not for all

_COMPRESSED, _PASSWORD, _DISTRIBUTED, _DRM = 1, 2, 4, 16  # flags in the FileHeader stream
_SUMMARY, _TITLE, _AUTHOR, _CREATED = "\x05HwpSummaryInformation", 2, 4, 12
_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_DAMAGE = (OSError, EOFError, ValueError, IndexError, OverflowError, RecursionError, struct.error)
_LOCKED = gettext_lazy("it is locked with a password or DRM")


def _check(container: olefile.OleFileIO) -> None:
    (flags,) = struct.unpack_from("<I", container.openstream("FileHeader").read(), 36)
    if flags & (_PASSWORD | _DRM):
        raise BadFile(_LOCKED)
    room = MOST_RECORDS
    for path in container.listdir():
        if path[0] == ("ViewText" if flags & _DISTRIBUTED else "BodyText"):
            records = container.openstream(path).read()
            if flags & _COMPRESSED:
                packed = _open_distributed(records) if flags & _DISTRIBUTED else records
                inflater = zlib.decompressobj(-zlib.MAX_WBITS)
                records = inflater.decompress(packed, room + 1)
                if len(records) <= room and not inflater.eof:
                    raise EOFError
            room -= len(records)
            if room < 0:
                raise BadFile(_("its text unpacks to more than %d MB") % (MOST_RECORDS // 10**6))


def _block(block: object) -> str:
    if isinstance(block, syhwp.Table):
        rows = groupby(block.cells, lambda cell: cell.row)
        return packages.table(
            [[cell.text.replace("[그림]", "").strip() for cell in cells] for _, cells in rows]
        )
    return block.text if isinstance(block, syhwp.Paragraph) else ""


def _hwp(name: str, file: IO[bytes]) -> Cells:
    try:
        with olefile.OleFileIO(file) as container:
            _check(container)
            has_summary = container.exists(_SUMMARY)
            summary = container.getproperties(_SUMMARY, convert_time=True) if has_summary else {}
        file.seek(0)
        blocks = read_document_hwp5(file).blocks
    except (syhwp.SyhwpError, zlib.error, *_DAMAGE):
        raise BadFile(_("it is damaged, or is not an HWP file")) from None
    # syhwp gives a character beyond U+FFFF as its two UTF-16 halves.
    halves = "\n\n".join(filter(None, map(_block, blocks))).encode("utf-16", "surrogatepass")
    title, author = (summary.get(key) for key in (_TITLE, _AUTHOR))
    return row(
        name,
        halves.decode("utf-16", "replace"),
        title if isinstance(title, str) else "",
        summary.get(_CREATED) and f"{summary[_CREATED]}Z",
        author=isinstance(author, str) and author,
    )


def _hwpx(name: str, file: IO[bytes]) -> Cells:
    with packages.opened(file, _("HWP or HWPX")) as package:
        manifest = packages.elements(package, "META-INF/manifest.xml")
        if any(packages.local(element.tag) == "encryption-data" for element in manifest):
            raise BadFile(_LOCKED)
        found = filter(None, map(_SECTION.fullmatch, package.namelist()))
        sections = [one[0] for one in sorted(found, key=lambda one: int(one[1]))]
        if not sections:
            raise BadFile(_("it is not an HWPX file: it has no sections"))
        text = packages.text_of(package, sections)
        properties = packages.elements(package, "Contents/content.hpf")
    stated = {one.get("name") or packages.local(one.tag): one.text for one in properties}
    return row(
        name, text, stated.get("title"), stated.get("CreatedDate"), author=stated.get("creator")
    )


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    start = file.read(32)
    file.seek(0)
    if start.startswith(b"HWP Document File V"):
        raise BadFile(_("it is in the format of Hangul 97 or older; save it as HWPX"))
    yield (_hwp if start.startswith(packages.OLE) else _hwpx)(name, file)
