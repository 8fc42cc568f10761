"""Keeping the detector's memory of events true when their documents change."""

from collections.abc import Container, Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from catalog import rows
from catalog.corpus import blobs, changelog
from catalog.corpus.models import Corpus
from catalog.topics.models import Event, Report
from engine.text.tokens import Tokens
from engine.topics.records import Summary
from engine.topics.rules import Settings

if TYPE_CHECKING:
    from engine.topics.rarity import Rarity

# The names of blobs.
RARITY = "event-word-statistics"
REVISION = "event-revision"


def settings_of(corpus: Corpus) -> Settings:
    return Settings.of(corpus.detector, corpus.breadth, corpus.threshold)


def rarity_of(corpus: Corpus) -> "Rarity":
    from engine.topics.rarity import Rarity

    return Rarity.load(blobs.read(corpus, RARITY))


def revision(corpus: Corpus) -> int:
    """How often events were changed outside the pipeline."""
    return int(blobs.read(corpus, REVISION) or 0)


def rebuild(corpus: Corpus, event_ids: Iterable[int]) -> None:
    """Call this in the transaction that changes events. A batch in progress then starts again."""
    changelog.lock(corpus)
    blobs.write(corpus, REVISION, b"%d" % (revision(corpus) + 1))
    if events := set(event_ids):
        remember(events, summaries(corpus, events, rarity_of(corpus)))


def remember(events: set[int], found: dict[int, Summary]) -> None:
    """Store the events' summaries. One without any stops being a candidate."""
    rows.update(Event, Summary._fields, ((*one, pk) for pk, one in found.items()))
    rows.update(Event, ["size", "centroid"], ((0, b"", pk) for pk in events - set(found)))


def with_tokens(events: Iterable[int]) -> "QuerySet[Report, tuple[Any, ...]]":
    """The events' documents, copies aside. Each is its event, its id, its day and its tokens."""
    reports = Report.objects.filter(event__in=rows.among(events), document__duplicate_of=None)
    tokens = (f"document__analysis__{field}" for field in Tokens._fields)
    analysed = reports.exclude(document__analysis=None)
    return analysed.values_list("event", "pk", "document__day", *tokens)


def summaries(
    corpus: Corpus, events: Iterable[int], rarity: "Rarity", without: Container[int] = ()
) -> dict[int, Summary]:
    """The events as their documents make them, for those that have any. Copies are left out."""
    from engine.topics.detection import summarise

    members = with_tokens(events).order_by("event", "pk")
    found = {}
    for event, group in groupby((m for m in members if m[1] not in without), lambda m: m[0]):
        days, documents = zip(*((row[2], Tokens(*row[3:])) for row in group), strict=True)
        found[event] = summarise(documents, days, rarity, settings_of(corpus))
    return found
