"""Lists of feeds: OPML in and out, and tables of addresses."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.feeds.models import LONGEST_NAME, Feed
from catalog.intake import readers
from catalog.intake.columns import fields_of
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.headers import Header, recognised
from catalog.intake.streams import storable
from catalog.intake.workbooks import read_workbook
from catalog.taxonomy.tree import name_key

Listed = tuple[int, dict[str, Any] | BadRow]  # a feed's place in the file, and its settings

MOST_BYTES = 20_000_000  # some 100,000 feeds

# Beside the names that a table of documents may use.
_COLUMNS = {
    "address": "xmlurl feedurl rssurl feedaddress rss address feed 주소 地址 адрес",
    "title": "name 이름 名称 имя",
    "folder": "folder group 폴더 文件夹 папка",
    "time_zone": "timezone zone 시간대 时区 часовойпояс",
}
_SHARED = {"address": "url", "title": "title", "source": "source", "folder": "categories"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(content: bytes) -> list[Listed]:
    """OPML, a table in CSV or a workbook, or one address to a line. Raises `BadFile`."""
    if len(content) > MOST_BYTES:
        raise BadFile(_("it is larger than %s bytes") % grouped(MOST_BYTES))
    if content.startswith(b"PK\3\4"):
        listed = _from_table(read_workbook(content, _HEADER))
    else:
        listed = _from_table(readers.read(_read_text, BytesIO(content)))
    if not listed:
        raise BadFile(_("it lists no feeds"))
    return listed


def _read_text(lines: Iterator[str]) -> readers.Rows:
    every = list(lines)
    text = storable("".join(every)).lstrip()
    if text.startswith("<"):
        return _read_opml(text)
    if text.startswith(("http://", "https://")):
        return ((n, {"address": line}) for n, line in enumerate(every, 1) if line.strip())
    return readers.read_table(iter(every), _HEADER)


def _read_opml(text: str) -> readers.Rows:
    import listparser

    # Given a string, listparser might take it for an address; given UTF-8, for Latin-1.
    for number, one in enumerate(listparser.parse(text.encode("ascii", "xmlcharrefreplace")).feeds):
        folder = "/".join(one["categories"][-1]) if one["categories"] else ""
        yield number + 1, {"address": one["url"], "title": one["title"], "folder": folder}


def _columns(header: tuple[str, ...]) -> dict[str, str]:
    usual = fields_of(header)
    found = {name: usual[field] for name, field in _SHARED.items() if field in usual}
    found |= recognised(header, _COLUMNS)
    if "url" in usual and name_key(found["address"]) == "feed":  # beside a URL, it is the name
        found |= {"title": found["address"], "address": usual["url"]}
    return found


_HEADER = Header(lambda row: len(_columns(row)) * ("address" in _columns(row)), "url")


def _from_table(rows: readers.Rows) -> list[Listed]:
    return [(n, cells if isinstance(cells, BadRow) else _settings(cells)) for n, cells in rows]


def _settings(cells: readers.Cells) -> dict[str, Any]:
    given = {name: " ".join(cells[c].split()) for name, c in _columns(tuple(cells)).items()}
    if (source := given.get("source", "")) not in given.get("title", ""):
        given["title"] = f"{source} {given.get('title', '')}".strip()  # many have a "Politics"
    names = {name: value[:LONGEST_NAME] for name, value in given.items() if value}
    return names | {"address": given["address"]}


def opml(name: str, feeds: Iterable[Feed]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = name
    body = ElementTree.SubElement(root, "body")
    for folder, some in groupby(sorted(feeds, key=lambda f: f.folder), lambda f: f.folder):
        parent = ElementTree.SubElement(body, "outline", text=folder) if folder else body
        for feed in some:
            names = {"text": str(feed), "title": str(feed)}
            ElementTree.SubElement(parent, "outline", names, type="rss", xmlUrl=feed.address)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub("", text)}\n'.encode()
