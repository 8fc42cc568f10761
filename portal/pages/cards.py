"""Documents as lists show them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count
from django.db.models.functions import Left
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from catalog.corpus.models import Document
from catalog.search.finding import Finder
from catalog.taxonomy.models import Category
from catalog.taxonomy.standing import standings
from engine.search.highlight import Range, best_window
from engine.text.characters import compose
from engine.text.sentences import WIDEST_WRAP
from engine.text.tokens import Text

HEADLINE, EXCERPT, LEAD_IN = 90, 220, 50  # characters
SEARCHED = 20_000  # characters of a text in which an excerpt is looked for


@dataclass
class Card:
    id: int
    language: str
    source: str
    published: datetime | None
    headline: SafeString
    excerpt: SafeString
    categories: list[Category]
    copies: int = 0
    copy_sources: list[str] = field(default_factory=list)
    is_unread: bool = False


def marked(
    text: str,
    ranges: Sequence[Range],
    start: int = 0,
    width: int | None = None,
    against: Collection[int] = (),
) -> SafeString:
    """A stretch of a text as HTML, cut at spaces where it has any, with ranges highlighted."""
    end = len(text) if width is None else min(start + width, len(text))
    if start:
        start = text.find(" ", start, start + 20) + 1 or start
    if end < len(text):
        end = max(text.rfind(" ", end - 20, end), 0) or end
    parts, at = ["… " if start else ""], start
    for first, last in ranges:
        first, last = max(first, at), min(last, end)
        if first < last:
            mark = '<mark class="against">' if first in against else "<mark>"
            parts += [escape(text[at:first]), mark, escape(text[first:last]), "</mark>"]
            at = last
    return mark_safe("".join([*parts, escape(text[at:end]), " …" if end < len(text) else ""]))


def paragraphs(html: str, text: str) -> list[str]:
    """Each line is a paragraph; in a hard-wrapped text, each blank or indented one starts one."""
    is_wrapped = text.isascii() and max(map(len, text.split("\n"))) < WIDEST_WRAP
    breaks = r"\n\s*\n|\n(?=[ \t>])" if is_wrapped else "\n"
    return [part for part in re.split(f"(?:{breaks})(?![^<]*</mark>)", html) if part.strip()]


def highlights(finder: Finder, texts: list[Text]) -> list[list[Range]]:
    """For each title and each text in turn, where the finder's queries match."""
    if not finder.has_words:
        return [[]] * (2 * len(texts))
    return [finder.evaluator.wanted.ranges(part) for part in finder.evaluator.analyser.spans(texts)]


def cards(finder: Finder, ids: Iterable[int]) -> list[Card]:
    ids = list(ids)
    rows = list(
        Document.objects.filter(pk__in=ids)
        .annotate(opening=Left("text", SEARCHED if finder.has_words else 2 * EXCERPT))
        .values_list("pk", "analysis__language", "source", "published", "title", "opening")
    )
    texts = [Text(compose(row[4]), compose(row[5]).strip(), row[1] or "") for row in rows]
    ranges, standing = highlights(finder, texts), standings(finder.tree, ids)
    found = {}
    for row, (title, text, _), in_title, in_text in zip(
        rows, texts, ranges[::2], ranges[1::2], strict=True
    ):
        headline = marked(title, in_title) if title else marked(text, in_text, width=HEADLINE)
        start = max(
            best_window(in_text, EXCERPT - LEAD_IN) - LEAD_IN, 0 if title else HEADLINE - 20
        )
        has_excerpt = len(text) > (0 if title else HEADLINE)
        excerpt = marked(text, in_text, start, EXCERPT) if has_excerpt else SafeString()
        categories = filter(None, map(finder.tree.categories.get, standing[row[0]].categories))
        pk, language, source, published, *_ = row
        found[pk] = Card(pk, language, source, published, headline, excerpt, list(categories))
    _add_copies(found)
    return [found[pk] for pk in ids if pk in found]


def _add_copies(found: dict[int, Card]) -> None:
    copies = Document.objects.filter(duplicate_of__in=found).values_list("duplicate_of", "source")
    sources = defaultdict(list)
    for original, source, count in copies.annotate(Count("pk")).order_by("source"):
        found[original].copies += count
        sources[original].append(source)
    for pk, card in found.items():
        card.copy_sources = [source for source in sources[pk] if source and source != card.source]
