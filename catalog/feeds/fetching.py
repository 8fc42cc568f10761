"""The part of a poll that waits for other servers. It runs in threads, without the database."""

import logging
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from django.utils.translation import gettext as _

from catalog import outbound
from catalog.feeds import hosts
from catalog.feeds.models import LONGEST_ADDRESS, Feed
from catalog.intake import feeds
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells
from catalog.outbound import OutboundError, Response

SECONDS = 30  # for a feed or a page, redirects included
ARTICLES_SECONDS = 30  # after that a poll starts on no more pages, and leaves them to the next
NOT_MODIFIED = 304
FEED_TYPES = ("application/atom+xml", "application/rss+xml", "application/feed+json")

_ACCEPT = {"Accept": f"{', '.join(FEED_TYPES)}, application/xml;q=0.9, */*;q=0.8"}
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ITEM_TAG = re.compile(rb"<(/?)(?:item|entry)[\s>]|</(?:channel|rss|feed|rdf:RDF)\s*>")
# Parsers hold the interpreter's lock. A crowd of them would make others' requests run out of time.
_parsing = threading.Semaphore(2)

logger = logging.getLogger(__name__)


class Trouble(Exception):
    """Why a poll failed, in plain words, and how long the server asks to be left alone."""

    def __init__(self, cause: str, wait: timedelta = timedelta()) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass
class Answer:
    address: str  # for the next poll
    response: Response
    channel: feeds.Channel | None  # None if nothing has changed

    @property
    def validators(self) -> dict[str, str]:
        given = {ask: self.response.headers.get(name, "") for name, ask in _VALIDATORS.items()}
        return {ask: value for ask, value in given.items() if value and value.isprintable()}


@dataclass
class Articles:
    texts: dict[str, str] = field(default_factory=dict)  # by document id
    postponed: set[str] = field(default_factory=set)
    problem: str = ""


def fetch(feed: Feed) -> Answer:
    """Until it has worked once, the address may be that of a page that names the feed."""
    response = _get(feed.address, _ACCEPT | feed.validators)
    if response.status == NOT_MODIFIED and feed.validators:
        return Answer(_next_address(feed.address, response), response, None)
    try:
        return _read(feed.address, response)
    except Trouble:
        if feed.succeeded or not (address := _named_feed(response)):
            raise
    return _read(address, _get(address, _ACCEPT))


def _get(address: str, headers: dict[str, str]) -> Response:
    try:
        response = outbound.get(address, headers, SECONDS)
    except OutboundError as error:
        raise Trouble(str(error)) from None
    if response.is_success or response.status == NOT_MODIFIED:
        return response
    raise Trouble(_refusal(response.status) % response.status, response.retry_after)


def _refusal(status: int) -> str:
    match status:
        case 401:
            return _("The server wants a password, or another one (%d).")
        case 403 | 451:
            return _("The server does not let Galpi read it (%d).")
        case 404 | 410:
            return _("The server has nothing at this address (%d).")
        case 429:
            return _("The server asks for fewer requests (%d).")
        case _ if status >= 500:
            return _("The server is out of order or overloaded (%d).")
    return _("The server refused the request (%d).")


def _read(address: str, response: Response) -> Answer:
    try:
        with _parsing:
            channel = feeds.read(_whole_items(response.body), response.encoding)
    except BadFile as error:
        raise Trouble(_("The answer cannot be read: %s.") % error) from None
    return Answer(_next_address(address, response), response, channel)


def _whole_items(body: bytes) -> bytes:
    """XML may break off inside an item, whose first half would then replace its document."""
    tags = list(_ITEM_TAG.finditer(body))
    is_cut = tags and tags[-1][1] == b"" and body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    return body[: tags[-1].start()] if is_cut else body


def _next_address(address: str, response: Response) -> str:
    return response.moved_to if 0 < len(response.moved_to) <= LONGEST_ADDRESS else address


def _named_feed(page: Response) -> str:
    """The first one. Sites put the main feed before those of comments."""
    from lxml import etree

    with _parsing:
        root = etree.HTML(page.body + b"<p>")  # an empty page would have no root
    for link in root.iterfind(".//link[@href]"):
        is_feed = link.get("type", "").partition(";")[0].strip().lower() in FEED_TYPES
        if is_feed and "alternate" in link.get("rel", "").lower().split():
            with suppress(OutboundError, ValueError):
                return outbound.follow(page.url, link.get("href").strip())[:LONGEST_ADDRESS]
    return ""


def fetch_articles(rows: list[Cells]) -> Articles:
    """One after the other. A page that fails, or says less than the feed, leaves the summary."""
    articles, deadline = Articles(), time.monotonic() + ARTICLES_SECONDS
    for at, row in enumerate(rows):
        if at and time.monotonic() >= deadline:
            articles.postponed.add(row["id"])
            continue
        try:
            text = _article(row["url"])
        except (Trouble, OutboundError) as error:
            articles.problem = str(error)
        else:
            if text is None:
                articles.postponed.add(row["id"])
            elif len(text) > len(row["text"]):
                articles.texts[row["id"]] = text
    return articles


def _article(address: str) -> str | None:
    """None while its server has no place free."""
    from catalog.intake.documents.html import article

    if not hosts.take(host := outbound.host_of(address), ARTICLES_SECONDS):
        return None
    try:
        page = _get(address, {"Accept": "text/html, application/xhtml+xml"})
    finally:
        hosts.release(host)
    if "html" not in page.headers.get("Content-Type", "html").lower():
        raise Trouble(_("The link leads to no web page."))
    try:
        with _parsing:
            return str(article(page.body, address, page.encoding)["text"])
    except Exception as error:  # no page may keep its item out
        if not isinstance(error, BadFile | BadRow):
            logger.exception("Reading a page of %s failed", host)
        raise Trouble(_("No article was found on the page.")) from None
