"""RSS, Atom, RDF and JSON Feed to rows. Cheap to import.

The language that a feed declares is often its software's default, so it is left to detection.
"""

import html
import io
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, timedelta
from typing import Any
from urllib.parse import urljoin

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells
from catalog.intake.records import LONGEST, digest
from catalog.intake.streams import storable
from catalog.taxonomy.tree import DEEPEST, LONGEST_NAME

NOT_A_FEED = gettext_lazy("it is not an RSS, Atom or JSON feed")

_PERIODS = {"hourly": 60, "daily": 1_440, "weekly": 10_080, "monthly": 43_200, "yearly": 525_600}
_DECLARATION = re.compile(rb"\s*<\?xml[^>]*encoding")
_ESCAPED_AGAIN = re.compile(r"&amp;(?=#\d+;|#x\w+;|nbsp;|quot;)")
_ZONE_NAME = re.compile(r"\s+(?![AP]M)[A-Z]{3,5}$")


@dataclass(frozen=True)
class Entry:
    guid: str
    link: str
    title: str
    text: str
    date: str
    author: str
    tags: list[str]

    @property
    def page(self) -> str:
        """RSS takes a GUID for the link unless told otherwise, even one that is a bare number."""
        return "" if self.link == self.guid and "/" not in self.link else self.link


@dataclass(frozen=True)
class Channel:
    title: str
    site: str
    entries: list[Entry]
    rest: timedelta = timedelta()  # how long it asks to be left alone between polls

    def rows(self, scope: str = "", base: str = "", categories: bool = False) -> list[Cells]:
        """A GUID holds within one feed only, which `scope` names. Links are relative to `base`."""
        scope = scope or f"{self.site} {self.title}"
        entries = [entry for entry in self.entries if entry.title or entry.text]
        dates = Dates(UTC, None, lambda: (entry.date for entry in entries))
        return [
            storable(
                {
                    "id": digest(scope, identity)[:32],
                    "title": entry.title[: LONGEST["title"]],
                    "text": entry.text,
                    "published": _date(entry.date, dates),
                    "source": self.title[: LONGEST["source"]],
                    "url": _address(base or self.site, entry.page),
                    "author": entry.author,
                }
                | ({"categories": _names(entry.tags)} if categories else {})
            )
            for entry, identity in zip(entries, _identities(entries), strict=True)
        ]


def rows_of(content: bytes, categories: bool = False) -> list[Cells]:
    return read(content).rows(categories=categories)


def read(content: bytes, encoding: str | None = None) -> Channel:
    """`encoding` is the server's word, which counts only if the feed says nothing itself."""
    content = content.lstrip(b" \t\r\n")
    is_json = content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")
    return _read_json(content) if is_json else _read_xml(content, encoding)


def _read_xml(content: bytes, encoding: str | None) -> Channel:
    import feedparser

    is_utf8 = content.decode(errors="ignore").encode() == content
    is_told = encoding and not is_utf8 and not _DECLARATION.match(content)
    headers = {"content-type": f"application/xml; charset={encoding}"} if is_told else {}
    try:  # given bare bytes, feedparser would first try them as the name of a file
        parsed = feedparser.parse(
            io.BytesIO(content),
            response_headers=headers,
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # its forgiving parser fails in many ways on damaged markup
        raise BadFile(_("its XML is damaged")) from error
    if not parsed.get("version") and not parsed.entries:
        raise BadFile(NOT_A_FEED)
    feed = parsed.feed
    entries = list(map(_xml_entry, parsed.entries))
    return Channel(_line(feed.get("title_detail")), feed.get("link", ""), entries, _rest(feed))


def _xml_entry(entry: Any) -> Entry:
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    dates = (dict.get(entry, name) for name in ("published", "updated", "created"))
    return Entry(
        guid=entry.get("id", ""),
        link=entry.get("link", ""),
        title=_line(entry.get("title_detail")),
        text=max(map(_passage, bodies), key=len) or plain(entry.get("summary", "")),
        date=next(filter(None, dates), ""),
        author=entry.get("author", ""),
        tags=[tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", [])],
    )


def _passage(detail: Any) -> str:
    text = detail["value"] if detail else ""
    return plain(text) if text and "html" in detail["type"] else text.strip()


def _line(detail: Any) -> str:
    """Titles are often escaped once too often."""
    return " ".join(html.unescape(_passage(detail)).split())


def _rest(feed: Any) -> timedelta:
    """From RSS's `ttl`, or else its syndication module."""
    with suppress(ValueError, ArithmeticError):
        period = _PERIODS.get(feed.get("sy_updateperiod"), 0)
        minutes = int(feed.get("ttl") or 0) or period / int(feed.get("sy_updatefrequency") or 1)
        return timedelta(minutes=max(minutes, 0))
    return timedelta()


def _read_json(content: bytes) -> Channel:
    try:
        feed = json.loads(content.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        raise BadFile(_("its JSON is damaged or cut short")) from None
    if "jsonfeed.org" not in _string(feed, "version") or not isinstance(feed.get("items"), list):
        raise BadFile(NOT_A_FEED)
    entries = [_json_entry(item) for item in feed["items"] if isinstance(item, dict)]
    return Channel(_string(feed, "title"), _string(feed, "home_page_url"), entries)


def _json_entry(item: dict[str, Any]) -> Entry:
    authors, tags = (
        item[n] if isinstance(item.get(n), list) else list[Any]() for n in ("authors", "tags")
    )
    names = (_string(author, "name") for author in authors or [item.get("author")])
    return Entry(
        guid=_string(item, "id"),
        link=_string(item, "url", "external_url"),
        title=html.unescape(_string(item, "title")),
        text=plain(_string(item, "content_html")) or _string(item, "content_text", "summary"),
        date=_string(item, "date_published", "date_modified"),
        author=", ".join(filter(None, names)),
        tags=[tag for tag in tags if isinstance(tag, str)],
    )


def _string(item: Any, *names: str) -> str:
    values = map(item.get, names) if isinstance(item, dict) else ()
    return next((storable(str(v).strip()) for v in values if v and isinstance(v, str | int)), "")


def plain(markup: str) -> str:
    """The text of a piece of HTML, which may be plain text or escaped once too often."""
    from catalog.intake.documents.markup import parse, text_of

    source = markup if "<" in markup else markup.replace("\n\n", "<p>")
    return text_of(parse(_ESCAPED_AGAIN.sub("&", storable(source))))


def _identities(entries: list[Entry]) -> list[tuple[str, ...]]:
    """The GUID or else the link, and as much more as it takes to tell items apart."""
    ladders = [(e.guid or e.link, e.link, e.title, e.date, e.text) for e in entries]
    counts = Counter(ladder[:n] for ladder in set(ladders) for n in range(1, len(ladder) + 1))
    return [
        next((one[:n] for n in range(1, len(one)) if one[n - 1] and counts[one[:n]] == 1), one)
        for one in ladders
    ]


def _date(written: str, dates: Dates) -> str:
    """An item is worth more than its date. A zone of several meanings, such as CST, is none."""
    written = re.sub(r"\bUT$", "UTC", written.strip())
    for text in filter(None, (written, _ZONE_NAME.sub("", written), written.partition(",")[2])):
        with suppress(BadRow, BadFile):
            return dates.read(text).isoformat()
    return ""


def _address(base: str, link: str) -> str:
    with suppress(ValueError):
        address = urljoin(base, link.strip()) if link else ""
        if address.lower().startswith(("http://", "https://")) and len(address) <= LONGEST["url"]:
            return address
    return ""


def _names(tags: Iterable[str]) -> list[str]:
    names = (" ".join(html.unescape(tag).split()) for tag in tags)
    return [name for name in names if 0 < len(name) <= LONGEST_NAME and name.count("/") < DEEPEST]
