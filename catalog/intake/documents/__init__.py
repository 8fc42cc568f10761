"""Document files to rows. Cheap to import: a format's libraries load when a file needs them."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import IO, Any

from django.utils.translation import gettext as _

from catalog.intake.errors import BadFile, BadRow

Documents = Iterator[dict[str, Any] | BadRow]
Reader = Callable[[str, IO[bytes], str | None], Documents]  # name, bytes, encoding

_SUFFIXES = {
    "text": (".txt", ".text", ""),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "hwp": (".hwp", ".hwpx"),
    "mail": (".eml", ".mbox"),
    "tagged": (".sgm", ".sgml", ".trec"),
    "saved_feeds": (".xml", ".rss", ".atom", ".rdf"),
}
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org\\?/version')
_JSON_FEED_ENDS = 4_096  # bytes; writers that sort their keys put the version last


def _reader(module: str) -> Reader:
    def read(name: str, file: IO[bytes], encoding: str | None = None) -> Documents:
        file.seek(0)
        if not file.read(1):
            raise BadFile(_("it is empty"))
        file.seek(0)
        try:
            yield from import_module(f"{__name__}.{module}").read(name, file, encoding)
        except UnicodeError:
            raise BadFile(_("it is cut short, or mixes encodings")) from None

    return read


READERS = {suffix: _reader(module) for module, suffixes in _SUFFIXES.items() for suffix in suffixes}


def is_json_feed(file: IO[bytes]) -> bool:
    file.seek(max(0, file.seek(0, 2) - _JSON_FEED_ENDS))
    end = file.read()
    file.seek(0)
    start = file.read(_JSON_FEED_ENDS)
    file.seek(0)
    return start.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and bool(_JSON_FEED.search(start + end))
