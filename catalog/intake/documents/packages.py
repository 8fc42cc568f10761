"""ZIP packages of XML. DOCX and HWPX name their paragraphs, text and tables alike."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree import ElementTree

from django.utils.translation import gettext as _

from catalog.intake.errors import BadFile

MOST_XML = 100_000_000  # bytes, unpacked; pictures are never unpacked and do not count
MOST_METADATA = 1_000_000  # bytes in one part
OLE = b"\xd0\xcf\x11\xe0"  # how the older, binary formats start

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "lineBreak": "\n", "noBreakHyphen": "-"}
_CHARACTERS |= {"nbSpace": " ", "fwSpace": " "}
# Running heads, tab stops, text that was moved away, second copies of text boxes, phonetic guides.
_UNREAD = {"header", "footer", "tabs", "moveFrom", "pPrChange", "Fallback", "rt"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, LookupError)


def local(tag: str) -> str:
    return tag.rpartition("}")[2]


def table(rows: list[list[str]]) -> str:
    """A row on each line. A table of one column is a frame around paragraphs."""
    if all(len(cells) < 2 for cells in rows):
        return "\n\n".join(cell for cells in rows for cell in cells if cell)
    lines = ("\t".join(" ".join(cell.split()) for cell in cells) for cells in rows)
    return "\n".join(line.rstrip() for line in lines if line.strip())


class _NoDoctype:
    def doctype(self, *declaration: str) -> None:
        raise BadFile(_("its XML declares a DTD, which no word processor writes"))


class _Tree(_NoDoctype, ElementTree.TreeBuilder):
    pass


class _Text(_NoDoctype):
    """A parser's target that keeps the text and builds no tree."""

    def __init__(self) -> None:
        self.blocks: list[list[Any]] = [[]]  # of the body, and of each open table, row and cell
        self.runs: list[list[str]] = [[]]  # of each open paragraph
        self.unread, self.is_text = 0, False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = local(tag)
        if self.unread or name in _UNREAD:
            self.unread += 1
        elif name == "t":
            self.is_text = True
        elif name == "p":
            self.runs.append([])
        elif name in ("tbl", "tr", "tc"):
            self.blocks.append([])
        elif name == "numPr":
            self.runs[-1].append("- ")
        elif name in _CHARACTERS:
            self.runs[-1].append(_CHARACTERS[name])

    def data(self, text: str) -> None:
        if self.is_text and not self.unread:
            self.runs[-1].append(text)

    def end(self, tag: str) -> None:
        name = local(tag)
        if self.unread:
            self.unread -= 1
        elif name == "t":
            self.is_text = False
        elif name == "p":
            if (text := "".join(self.runs.pop()).strip()) not in ("", "-"):
                self.blocks[-1].append(text)
        elif name in ("tbl", "tr", "tc"):
            inner = self.blocks.pop()
            self.blocks[-1].append(self._closed(name, inner))

    @staticmethod
    def _closed(name: str, inner: list[Any]) -> Any:
        texts = [block for block in inner if isinstance(block, str)]
        if name == "tr":
            return texts
        rows = table([block for block in inner if isinstance(block, list)])
        return "\n\n".join(filter(None, [*texts, rows]))

    def close(self) -> str:
        return self._closed("body", self.blocks[0])


def _parse(package: zipfile.ZipFile, name: str, target: Any) -> Any:
    parser = ElementTree.XMLParser(target=target)
    with package.open(name) as part:
        while block := part.read(1 << 20):
            parser.feed(block)
    return parser.close()


def elements(package: zipfile.ZipFile, name: str) -> list[ElementTree.Element]:
    """Those of a small part, which may be missing."""
    is_there = name in package.namelist() and package.getinfo(name).file_size <= MOST_METADATA
    return list(_parse(package, name, _Tree()).iter()) if is_there else []


def text_of(package: zipfile.ZipFile, names: list[str]) -> str:
    """zipfile unpacks no more than a part's stated size, so the statement can be trusted."""
    if sum(package.getinfo(name).file_size for name in names) > MOST_XML:
        raise BadFile(_("its text unpacks to more than %d MB") % (MOST_XML // 10**6))
    return "\n\n".join(_parse(package, name, _Text()) for name in names)


@contextmanager
def opened(file: IO[bytes], kind: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as package:
            if any(part.flag_bits & 1 for part in package.infolist()):
                raise BadFile(_("it is locked with a password"))
            methods = {part.compress_type for part in package.infolist()}
            if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:  # others unpack without bound
                raise zipfile.BadZipFile
            yield package
    except (*_DAMAGE, NotImplementedError, ElementTree.ParseError):
        raise BadFile(_("it is damaged, or is not a %s file") % kind) from None
