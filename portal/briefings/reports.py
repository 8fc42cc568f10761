"""The documents behind a briefing's items, as they stand now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Left
from django.utils.text import Truncator

from catalog import rows
from catalog.corpus.copies import with_copies
from catalog.corpus.models import Document
from catalog.topics.models import Mention, Report
from engine.text.characters import compose

HEADLINE, OPENING = 90, 600  # characters: for want of a title, and for want of a summary


@dataclass
class Article:
    id: int
    key: str
    original: int | None
    language: str | None
    source: str
    published: datetime | None
    url: str
    title: str
    opening: str
    copies: list["Article"] = field(default_factory=list)

    @property
    def headline(self) -> str:
        text = compose(self.title or Truncator(self.opening).chars(HEADLINE) or self.key)
        return " ".join(text.split())

    @property
    def with_copies(self) -> list["Article"]:
        return [self, *self.copies]


def _articles(documents: QuerySet[Document]) -> list[Article]:
    """Oldest first."""
    found = documents.order_by(F("published").asc(nulls_last=True), "pk")
    columns = "pk", "key", "duplicate_of", "analysis__language", "source", "published", "url"
    return [Article(*row) for row in found.values_list(*columns, "title", Left("text", OPENING))]


def events_by_document(events: Iterable[int]) -> dict[int, set[int]]:
    """The documents that report these events, and which of them each does."""
    wanted, events_of = rows.among(events), defaultdict(set)
    reports = Report.objects.filter(event__in=wanted).values_list("document", "event")
    mentions = Mention.objects.filter(Q(event__in=wanted) | Q(event__merged_into__in=wanted))
    further = mentions.values_list("document", Coalesce("event__merged_into", "event"))
    for document, event in [*reports, *further]:
        events_of[document].add(event)
    return events_of


def of_events(events: Iterable[int]) -> dict[int, list[Article]]:
    """Each event's reports, with copies under their originals."""
    events_of = events_by_document(events)
    documents = Document.objects.filter(pk__in=rows.among(events_of))
    articles = {one.id: one for one in _articles(documents)}
    found = defaultdict(list)
    for article in articles.values():
        if article.original in articles:
            articles[article.original].copies.append(article)
        else:
            for event in events_of[article.id]:
                found[event].append(article)
    return found


def of_documents(documents: Iterable[Document]) -> dict[int, Article]:
    """Each document, with the others that have its text."""
    originals = {one.pk: one.original_id for one in documents}
    alike, found = defaultdict(list), {}
    for article in _articles(with_copies(originals.values())):
        alike[article.original or article.id].append(article)
        if article.id in originals:
            found[article.id] = article
    for pk, article in found.items():
        article.copies = [one for one in alike[originals[pk]] if one is not article]
    return found
