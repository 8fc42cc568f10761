"""A web page's article, without the menus and comments around it."""

import re
from typing import IO

import trafilatura
from lxml.html import HtmlElement

from catalog.intake.documents import Documents
from catalog.intake.documents.decoding import content_of, decode
from catalog.intake.documents.details import iso_date, row, usable_title
from catalog.intake.documents.markup import parse, text_of
from catalog.intake.readers import Cells

_CHARSET = re.compile(rb"<(?:meta[^<>]*?charset|\?xml[^<>]*?encoding) *= *[\"']?([\w-]+)", re.I)
_PUBLISHED = (
    "//meta[contains(@property, 'published_time') or contains(@name, 'published_time')]/@content"
    " | //*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime"
)
_LINKED_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_ADDRESS = re.compile(r"https?://[^/\s]+/\S")  # a site's front page identifies no article
_SITE_SEPARATOR = re.compile(r" (?:[-|–—:·»]|::) |[_|｜]")


def decode_page(content: bytes, encoding: str | None, declared: str | None = None) -> str:
    found = _CHARSET.search(content)
    return decode(content, encoding, declared or (found[1].decode() if found else "utf-8"))


def _stated_time(page: HtmlElement) -> str:
    """trafilatura gives the day alone, and events are ordered by the hour."""
    scripts = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    stated = [*page.xpath(_PUBLISHED), *_LINKED_DATA.findall(scripts)]
    return next(filter(None, map(iso_date, stated[:10])), "")


def _title(page: HtmlElement, extracted: str | None) -> str:
    """The heading that the window's title repeats, since that one adds the site's name."""
    window = usable_title(page.findtext(".//title"))
    headings = [usable_title(heading.text_content()) for heading in page.iter("h1")]
    headline = max(_SITE_SEPARATOR.split(window), key=len).strip()
    repeated = [text for text in headings if text in window and len(text) >= len(headline)]
    if any(repeated):
        return repeated[0]
    return extracted if extracted and page.xpath("//meta[@property='og:title']") else headline


def _article(name: str, source: str, url: str) -> Cells:
    page = parse(source)
    found = trafilatura.bare_extraction(
        parse(source),
        url=url or None,
        with_metadata=True,
        include_comments=False,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        return row(name, text_of(page), _title(page, None), _stated_time(page), url=url)
    url = url or (found.url if found.url and _ADDRESS.match(found.url) else "")
    return row(
        name,
        found.text,
        _title(page, found.title),
        _stated_time(page) or found.date,
        url=url,
        source=(found.sitename or "")[:300],
        author=found.author,
    )


def article(content: bytes, url: str = "", encoding: str | None = None) -> Cells:
    """`encoding` is what the server declared. Raises BadFile for a page without text."""
    return _article("", decode_page(content, None, encoding), url)


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    yield _article(name, decode_page(content_of(file), encoding), "")
