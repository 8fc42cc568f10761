"""Finding documents in a corpus: every list and every search comes from here."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils import timezone
from tantivy import Query

from catalog.corpus.batch import Batch
from catalog.corpus.models import Corpus, Document
from catalog.search.index import Index, local_day
from catalog.taxonomy.tree import Tree
from engine.search.index import Reader, Record, all_of, between, having
from engine.search.query import QueryError
from engine.text.tokens import Tokens

if TYPE_CHECKING:
    from engine.search.evaluator import Evaluator


@dataclass(frozen=True)
class Results:
    matches: list[int]
    partial_matches: list[int]
    has_more: bool


class Finder:
    def __init__(self, corpus: Corpus, reader: Reader | None = None) -> None:
        self.corpus, self.reader = corpus, reader or Index(corpus).reader()

    @classmethod
    def of_batch(cls, batch: Batch) -> "Finder":
        """Over a small index of the batch, so that rules and profiles match just as search does."""
        records = (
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
        return cls(batch.corpus, Reader.of(records))

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.corpus)

    @cached_property
    def evaluator(self) -> "Evaluator":
        from engine.search.evaluator import Evaluator
        from engine.text.analysis import analyser_for

        return Evaluator(self.reader, analyser_for(self.corpus.lexicon))

    @property
    def has_words(self) -> bool:
        """Whether a query has been evaluated, so that there may be something to highlight."""
        return "evaluator" in vars(self)

    @cached_property
    def today(self) -> date | None:
        """The newest believable date, which is "now" to a page."""
        tomorrow = timezone.localdate(timezone=self.corpus.zone) + timedelta(days=1)
        day = self.reader.highest("day", between(date.min, tomorrow))
        return date.fromordinal(day) if day else None

    def categories(self, name: str) -> list[int]:
        if found := self.tree.named(name):
            return found
        raise QueryError(f"There is no category {name!r}. Put a name with spaces in quotes.")

    def matching(self, text: str, *limits: Query) -> Query:
        words = [self.evaluator.matching(text, self.categories)] if text.strip() else []
        return all_of([*words, *limits])

    def search(
        self, text: str, *limits: Query, start: int = 0, size: int = 10, order: str = "best"
    ) -> Results:
        """One page, copies folded. Partial matches fill up a short first page."""
        query = self.matching(text, *limits)
        found = self.reader.find(query, start + size + 1, order)
        partial: dict[int, int] = {}
        if text.strip() and not start and len(found) < size:
            partly = [self.evaluator.partly_matching(text), *limits]
            partial = self.reader.find(
                all_of(partly, [having("original", *found)]), size - len(found)
            )
        ids = list(found.values())
        return Results(ids[start : start + size], list(partial.values()), len(ids) > start + size)

    def similar(self, document: Document, most: int, *without: Query) -> list[int]:
        stored = document.analysis
        query = self.evaluator.resembling(Tokens(stored.language, stored.words, stored.terms))
        others = all_of([query], [having("original", document.original_id), *without])
        return list(self.reader.find(others, most).values())
