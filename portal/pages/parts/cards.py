"""Documents as lists show them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from django.db.models import Count
from django.db.models.functions import Left
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from catalog.corpus.models import Document, SetAside
from catalog.search.finding import Finder
from catalog.taxonomy.models import Category
from catalog.taxonomy.standing import standings
from engine.search.highlight import Range, best_window
from engine.text.characters import compose
from engine.text.sentences import WIDEST_WRAP
from engine.text.tokens import Text

if TYPE_CHECKING:
    from engine.text.analysis import Span

HEADLINE, EXCERPT, LEAD_IN = 90, 220, 50  # in Latin letters
BREADTHS = {"zh": 2, "ko": 1.5}  # of their texts, in Latin letters to a character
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


def _end(text: str, most: int) -> int:
    """At a space, if there is one near."""
    return len(text) if most >= len(text) else max(text.rfind(" ", most - 20, most), 0) or most


def marked(
    text: str,
    ranges: Sequence[Range],
    start: int = 0,
    width: int | None = None,
    against: Collection[int] = (),
) -> SafeString:
    """A stretch of a text as HTML, ending at a space if it can, with ranges highlighted."""
    end = len(text) if width is None else _end(text, start + width)
    parts, at = ["…\u00a0" if start else ""], start
    for first, last in ranges:
        first, last = max(first, at), min(last, end)
        if first < last:
            mark = '<mark class="against">' if first in against else "<mark>"
            parts += [escape(text[at:first]), mark, escape(text[first:last]), "</mark>"]
            at = last
    return mark_safe("".join([*parts, escape(text[at:end]), "\u00a0…" if end < len(text) else ""]))


def paragraphs(html: str, text: str) -> list[str]:
    """Each line is a paragraph; in a hard-wrapped text, each blank or indented one starts one."""
    is_wrapped = text.isascii() and max(map(len, text.split("\n"))) < WIDEST_WRAP
    breaks = r"\n\s*\n|\n(?=[ \t>])" if is_wrapped else "\n"
    return [part for part in re.split(f"(?:{breaks})(?![^<]*</mark>)", html) if part.strip()]


def text_of(document: Document) -> Text:
    """As its tokens' offsets count it, and in the language that was found for it."""
    analysis = getattr(document, "analysis", None)
    language = analysis.language if analysis else document.declared_language
    return Text(compose(document.title), compose(document.text), language)


def spans_of(finder: Finder, texts: dict[int, Text]) -> list[list["Span"]]:
    """The words of each document's title and text in turn. One that is set aside has none."""
    aside = set(SetAside.objects.filter(document__in=texts).values_list("document", flat=True))
    return finder.evaluator.analyser.spans([Text() if pk in aside else texts[pk] for pk in texts])


def highlights(finder: Finder, texts: dict[int, Text]) -> list[list[Range]]:
    """For each title and each text in turn, where the finder's queries match."""
    if not finder.has_words:
        return [[]] * (2 * len(texts))
    return [finder.evaluator.wanted.ranges(part) for part in spans_of(finder, texts)]


def _headline_and_excerpt(
    whole: Text, in_title: list[Range], in_text: list[Range]
) -> tuple[SafeString, SafeString]:
    """Without a title, the text's opening is the headline. The excerpt never repeats it."""
    title, text, language = whole
    breadth = BREADTHS.get(language, 1)
    headline, excerpt, lead_in = (int(size / breadth) for size in (HEADLINE, EXCERPT, LEAD_IN))
    is_repeated = text.startswith(title) and not text[len(title) :][:1].isalnum()
    taken = len(title) * is_repeated if title else _end(text, headline)
    start = len(text) - len(text[taken:].lstrip())
    if (window := best_window(in_text, excerpt - lead_in) - lead_in) > start:
        start = text.find(" ", window, window + 20) + 1 or window
    return (
        marked(title, in_title) if title else marked(text, in_text, width=headline),
        marked(text, in_text, start, excerpt) if len(text) > taken else SafeString(),
    )


def cards(finder: Finder, ids: Iterable[int]) -> list[Card]:
    ids = list(ids)
    rows = list(
        Document.objects.filter(pk__in=ids)
        .annotate(opening=Left("text", SEARCHED if finder.has_words else 2 * EXCERPT))
        .values_list("pk", "analysis__language", "source", "published", "title", "opening")
    )
    texts = {row[0]: Text(compose(row[4]), compose(row[5]).strip(), row[1] or "") for row in rows}
    ranges, standing = highlights(finder, texts), standings(finder.tree, ids)
    found = {}
    for row, in_title, in_text in zip(rows, ranges[::2], ranges[1::2], strict=True):
        pk, language, source, published, *_ = row
        categories = filter(None, map(finder.tree.categories.get, standing[pk].categories))
        shown = _headline_and_excerpt(texts[pk], in_title, in_text)
        found[pk] = Card(pk, language, source, published, *shown, list(categories))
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
