"""Matching profiles: against each new batch, and against the past when one is saved."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db import transaction

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.batch import Batch
from catalog.corpus.models import Document
from catalog.search.finding import Finder
from catalog.search.index import Index
from portal.profiles.models import Match, Profile
from portal.profiles.stories import Delivery, deliver, keep_only
from portal.profiles.tracking import track_stories

if TYPE_CHECKING:
    from tantivy import Query

BACKFILL = 200  # the newest past documents that a new or changed profile starts with


def query_of(profile: Profile, finder: Finder) -> "Query":
    def categories(name: str) -> Iterable[int]:
        return filter(None, map(finder.tree.current, profile.categories.get(name, [])))

    return finder.evaluator.matching(profile.query, categories)


def match_profiles(batch: Batch) -> None:
    match_queries(batch)
    track_stories(batch)


def match_queries(batch: Batch) -> None:
    with_query = batch.corpus.profiles.exclude(query="")
    queries = with_query.values_list("pk", "query")
    matched = list(queries)
    batch.conditions.append(lambda: list(queries.all()) == matched)
    profiles = list(with_query)
    if not profiles or not batch.entries:
        return
    entries, finder = {entry.id: entry for entry in batch.entries}, Finder.of_batch(batch)
    hits = {(p.pk, pk) for p in profiles for pk in finder.reader.ids(query_of(p, finder))}
    in_order = sorted(hits, key=lambda hit: (entries[hit[1]].sequence, hit[0]))

    def write() -> None:
        # Edited, or filed again.
        earlier = Match.objects.filter(document__in=rows.among(entries), profile__story=None)
        keep_only(earlier, hits)
        deliver(
            Delivery(p, entries[pk].duplicate_of or pk, pk, entries[pk].day) for p, pk in in_order
        )

    batch.writes.append(write)


def save(profile: Profile) -> None:
    """Save a profile and fill its inbox from the past. Raises `QueryError` for a bad query."""
    corpus, checker = profile.corpus, Finder(profile.corpus)
    known, profile.categories = profile.categories, {}

    def bind(name: str) -> list[int]:
        return profile.categories.setdefault(name, known.get(name) or checker.categories(name))

    checker.evaluator.matching(profile.query, bind)
    is_changed = not Profile.objects.filter(pk=profile.pk, query=profile.query).exists()
    with transaction.atomic():
        changelog.lock(corpus)  # a batch now either sees this profile or is in the past
        profile.save()
        earlier = list(profile.matches.values_list("pk", "original"))
    if not is_changed:
        return
    finder = Finder(corpus, Index(corpus).reader(wait=True))
    found = finder.reader.find(query_of(profile, finder), BACKFILL, "newest")
    with transaction.atomic():
        for chunk in rows.chunked(pk for pk, original in earlier if original not in found):
            Match.objects.filter(pk__in=chunk).delete()
        days = dict(Document.objects.filter(pk__in=found.values()).values_list("pk", "day"))
        deliver(Delivery(profile.pk, o, pk, days[pk]) for o, pk in found.items() if pk in days)
