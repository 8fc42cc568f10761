"""Stored documents as an index takes them."""

from collections.abc import Iterator
from datetime import date, datetime

from catalog.corpus.models import Corpus, Document
from catalog.corpus.order import SECONDS_A_DAY
from catalog.rows import among
from catalog.search.addresses import fingerprint
from catalog.search.mentions import further_events
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.search.index import Record
from engine.text.tokens import Tokens

TIES = 1 << 24  # documents of one second keep their sequence in lists, up to this many


def local_day(published: datetime | None, corpus: Corpus) -> date | None:
    return published.astimezone(corpus.zone).date() if published else None


def records(tree: Tree, ids: list[int]) -> Iterator[Record]:
    """For at most a chunk. Those that are gone, or not yet analysed, are left out."""
    standing, further = standings(tree, ids), further_events(ids)
    found = Document.objects.filter(pk__in=among(ids)).exclude(analysis=None).order_by("pk")
    for row in found.values_list(
        *("pk", "duplicate_of", "published", "day", "sequence", "source", "url"),
        *("report__event", "report__event__topic", "report__novelty"),
        *("analysis__language", "analysis__words", "analysis__terms"),
        named=True,
    ):
        yield Record(
            row.pk,
            Tokens(*row[-3:]),
            row.duplicate_of,
            day=local_day(row.published, tree.corpus),
            recency=round(row.day * SECONDS_A_DAY) * TIES + (row.sequence or 0) % TIES,
            source=row.source,
            categories=tree.with_ancestors(standing[row.pk].categories),
            event=row.report__event,
            topic=row.report__event__topic,
            is_first=(row.report__novelty or 0) >= 0.5,
            further_events=further.get(row.pk, ()),
            address=fingerprint(row.url) if row.url else None,
        )
