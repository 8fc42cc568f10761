"""A search from its text to its page of results, wherever the documents are. Cheap to import."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tantivy import Query

from engine.search.index import all_of, having
from engine.search.query import Added, subjects
from engine.search.rankings import CANDIDATES, DEFAULT, Ranking
from engine.search.reader import Reader
from engine.search.reranking import Candidates
from engine.text.lexicon import Lexicon
from engine.text.tokens import Tokens

if TYPE_CHECKING:
    from engine.search.evaluator import Evaluator


@dataclass(frozen=True)
class Results:
    matches: list[int]
    partial_matches: list[int]
    has_more: bool
    top: list[int]  # the first matches of a search with words, whatever the page


class Searcher(ABC):
    def __init__(self, reader: Reader, lexicon: Lexicon) -> None:
        self.reader, self.lexicon = reader, lexicon

    @abstractmethod
    def tokens(self, ids: Sequence[int]) -> list[Tokens]:
        """Of each of those documents; empty for one that is gone."""

    def categories(self, name: str) -> Iterable[int]:
        return ()

    @cached_property
    def evaluator(self) -> "Evaluator":
        from engine.search.evaluator import Evaluator
        from engine.text.analysis import analyser_for

        return Evaluator(self.reader, analyser_for(self.lexicon))

    @property
    def has_words(self) -> bool:
        """Whether a query has left something to highlight."""
        return "evaluator" in vars(self) and bool(self.evaluator.wanted)

    def matching(self, text: str, *limits: Query, added: Added | None = None) -> Query:
        if not text.strip():
            return all_of(limits)
        self.evaluator.check(text)
        return all_of([self.evaluator.matching(text, self.categories, added), *limits])

    def search(
        self,
        text: str,
        *limits: Query,
        start: int = 0,
        size: int = 10,
        order: str = "best",
        ranking: Ranking = DEFAULT,
        added: Added | None = None,
    ) -> Results:
        """One page, copies folded. Partial matches fill up a short first page.

        The same candidates are put in order for every page, so none is shown twice or missed.
        """
        query, end = self.matching(text, *limits, added=added), start + size
        if not text.strip():
            ids = list(self.reader.find(query, end + 1, order).values())
            return Results(ids[start:end], [], len(ids) > end, [])

        def ranked(query: Query, ids: list[int], ahead: Sequence[int] = ()) -> list[int]:
            asked = subjects(self.evaluator.parse(text)) if order == "best" else []
            candidates = Candidates(self, asked, query, ids[:CANDIDATES], ahead)
            return candidates.ranked(ranking) + ids[CANDIDATES:]

        found = self.reader.find(query, max(end + 1, CANDIDATES), order)
        ids, partial = ranked(query, list(found.values())), []
        if not start and len(ids) < size:
            partly = all_of([self.evaluator.partly_matching(text, added), *limits])
            others = all_of([partly], [having("original", *found)])
            partial = list(self.reader.find(others, max(size, CANDIDATES)).values())
            partial = ranked(partly, partial, ids)[: size - len(ids)]
        return Results(ids[start:end], partial, len(ids) > end, ids[:CANDIDATES])
