"""A web page's article, without the menus and comments around it."""

import re
import warnings
from typing import IO

from lxml import etree
from lxml.html import HtmlElement

from catalog.intake.documents import Documents
from catalog.intake.documents.decoding import content_of, decode
from catalog.intake.documents.details import iso_date, row, usable_title
from catalog.intake.documents.joining import HANZI
from catalog.intake.documents.markup import parse, text_of
from catalog.intake.readers import Cells

with warnings.catch_warnings(action="ignore"):  # its downloader, which is unused, asks for PySocks
    import trafilatura

SHORT = 250  # characters; below it trafilatura gives up, and takes the menus too

_CHARSET = re.compile(rb"<(?:meta[^<>]*?charset|\?xml[^<>]*?encoding) *= *[\"']?([\w-]+)", re.I)
_PUBLISHED = (
    "//meta[contains(@property, 'published_time') or contains(@name, 'published_time')]/@content"
    " | //*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime"
)
_CHINESE_BREAK = re.compile(rf"(?<=[{HANZI}])[ \t\r]*\n\s*(?=[{HANZI}])")
_LINKED_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_ADDRESS = re.compile(r"https?://[^/\s]+/\S")  # a site's front page identifies no article
_SITE_SEPARATOR = re.compile(r" (?:[-|–—:·»]|::) |[_|｜]")


def _decode_page(content: bytes, encoding: str | None, declared: str | None = None) -> str:
    found = _CHARSET.search(content)
    return decode(content, encoding, declared or (found[1].decode() if found else "utf-8"))


def _stated_time(page: HtmlElement) -> str:
    """trafilatura gives the day alone, and events are ordered by the hour."""
    scripts = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    stated = [*page.xpath(_PUBLISHED), *_LINKED_DATA.findall(scripts)]
    return next(filter(None, map(iso_date, stated[:10])), "")


def _unless_guessed(day: str | None, source: str) -> str | None:
    """trafilatura reads 04/03/2026 one way or the other."""
    if not day or day in source:
        return day
    year, month, date = map(int, day.split("-"))
    either = f"0?(?:{month}|{date})"
    is_written_so = re.search(rf"(?<!\d){either}[/-]{either}[/-]\d*{year % 100:02}", source)
    return None if is_written_so and date <= 12 and date != month else day


def _title(page: HtmlElement, extracted: str | None) -> str:
    """The heading that the window's title repeats, since that one adds the site's name."""
    window = usable_title(page.findtext(".//title"))
    headings = [usable_title(heading.text_content()) for heading in page.iter("h1")]
    parts = [part.strip() for part in _SITE_SEPARATOR.split(window)]
    longest = max(parts, key=len)
    headline = longest if len(longest) > 2 * len(parts[0]) else parts[0]  # the site may come first
    repeated = [text for text in headings if text in window and len(text) >= len(headline)]
    if any(repeated):
        return repeated[0]
    is_stated = page.xpath("//meta[@property='og:title']") or not headline
    return extracted if extracted and is_stated else headline


def _content(source: str) -> str:
    """All but what the page itself marks as its surroundings."""
    page = parse(source)
    etree.strip_elements(page, "nav", "aside", "footer", with_tail=False)
    return text_of(page)


def _article(name: str, source: str, url: str) -> Cells:
    source = _CHINESE_BREAK.sub("", source)
    page = parse(source)
    found = trafilatura.bare_extraction(
        parse(source),
        url=url or None,
        with_metadata=True,
        include_comments=False,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        return row(name, _content(source), _title(page, None), _stated_time(page), url=url)
    text = found.text
    if len(text) < SHORT:
        text = content if 0 < len(content := _content(source)) < 2 * SHORT else text
    url = url or (found.url if found.url and _ADDRESS.match(found.url) else "")
    return row(
        name,
        text,
        _title(page, found.title),
        _stated_time(page) or _unless_guessed(found.date, source),
        url=url,
        source=(found.sitename or "")[:300],
        author=found.author,
    )


def article(content: bytes, url: str = "", encoding: str | None = None) -> Cells:
    """`encoding` is what the server declared. Raises BadFile for a page without text."""
    return _article("", _decode_page(content, None, encoding), url)


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    yield _article(name, _decode_page(content_of(file), encoding), "")
