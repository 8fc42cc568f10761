"""Finding documents in a corpus: every list and every search comes from here."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _
from tantivy import Query

from catalog.corpus.batch import Batch, tokens_of
from catalog.corpus.models import Corpus, Document
from catalog.rows import chunked
from catalog.search.addresses import fingerprint
from catalog.search.index import Index
from catalog.search.records import local_day, records
from catalog.taxonomy.tree import Tree
from engine.search.index import Record, all_of, between, having
from engine.search.query import QueryError
from engine.search.reader import Reader
from engine.search.searching import Searcher
from engine.text.tokens import Tokens


class Finder(Searcher):
    def __init__(self, corpus: Corpus, reader: Reader | None = None) -> None:
        super().__init__(reader or Index(corpus).reader(), corpus.lexicon)
        self.corpus = corpus

    @classmethod
    def of_batch(cls, batch: Batch) -> "Finder":
        """Over a small index of the batch, so that rules and profiles match just as search does."""
        entries = (
            Record(
                entry.id,
                entry.tokens,
                entry.duplicate_of,
                local_day(entry.published, batch.corpus),
                source=entry.source,
                categories=entry.categories,
            )
            for entry in batch.entries
        )
        return cls(batch.corpus, Reader.of(entries))

    @classmethod
    def of_stored(cls, corpus: Corpus, ids: Iterable[int]) -> "Finder":
        """The same for stored documents, where this machine may have no index."""
        tree = Tree(corpus)
        return cls(corpus, Reader.of(one for chunk in chunked(ids) for one in records(tree, chunk)))

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.corpus)

    @cached_property
    def today(self) -> date | None:
        """The newest believable date, which is "now" to a page."""
        tomorrow = timezone.localdate(timezone=self.corpus.zone) + timedelta(days=1)
        day = self.reader.highest("day", between(date.min, tomorrow))
        return date.fromordinal(day) if day else None

    def categories(self, name: str) -> list[int]:
        if found := self.tree.named(name):
            return found
        raise QueryError(_("There is no category %r. Put a name with spaces in quotes.") % name)

    def tokens(self, ids: Sequence[int]) -> list[Tokens]:
        found = tokens_of(ids)
        return [found.get(pk, Tokens("", "", "")) for pk in ids]

    def published_at(self, url: str) -> int | None:
        """The first document from that web address, however it was shared."""
        return next(iter(self.reader.ids(having("address", fingerprint(url)), 1, "oldest")), None)

    def similar(self, document: Document, most: int, *without: Query) -> list[int]:
        stored = document.analysis
        query = self.evaluator.resembling(Tokens(stored.language, stored.words, stored.terms))
        others = all_of([query], [having("original", document.original_id), *without])
        return list(self.reader.find(others, most).values())
