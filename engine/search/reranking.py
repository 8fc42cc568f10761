"""The candidates that BM25 found, in the order of a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tantivy import Query

from engine.search import feedback
from engine.search.index import any_of
from engine.search.rankings import BM25, FEEDBACK, Ranking, best_first, fuse
from engine.search.syntax import Words
from engine.text.tokens import Text, Tokens

if TYPE_CHECKING:
    from engine.search.searching import Searcher
    from engine.search.textbook import VectorSpace

RARE = 3  # documents with a word: so few cannot be sure of a say in the feedback
MOST_CHECKED = 50  # words of a query whose rarity is looked up


@dataclass
class Candidates:
    searcher: "Searcher"
    subjects: list[str]  # the query's words and phrases
    query: Query
    ids: list[int]
    ahead: Sequence[int] = ()  # better results, which feedback comes from first

    def ranked(self, ranking: Ranking) -> list[int]:
        if len(self.ids) < 2 or not self.subjects:
            return self.ids
        scores = list(map(self._scores, ranking.names))
        if ranking.fusion:
            rows = best_first(fuse(scores, ranking.fusion))
        elif ranking.names == (FEEDBACK,):
            rows = feedback.holding(scores[0], self._held())
        else:
            rows = best_first(scores[0])
        return [self.ids[row] for row in rows]

    def _scores(self, name: str) -> list[float]:
        if name == BM25:
            return self._bm25[len(self.ahead) :]
        if name == FEEDBACK:
            top = [*self.ahead, *self.ids][: feedback.DOCUMENTS]
            model = feedback.relevance_model(self.searcher.tokens(top), self._bm25[: len(top)])
            fed = self.searcher.reader.scores(self.searcher.evaluator.weighted(model), self.ids)
            return feedback.blend(self._scores(BM25), fed)
        return self._space.scores(self._asked, name).tolist()

    def _held(self) -> set[int]:
        """The rows with the query in their headline, or with a rare word of it."""
        reader, unmarked = self.searcher.reader, self.searcher.evaluator.unmarked
        words = [unmarked(Words(subject)) for subject in self.subjects[:MOST_CHECKED]]
        rare = [word for word in words if reader.count(word) <= RARE]
        headline = unmarked(Words(" ".join(self.subjects), "title"))
        found = reader.among(any_of([headline, *rare]), self.ids)
        return {row for row, pk in enumerate(self.ids) if pk in found}

    @cached_property
    def _bm25(self) -> list[float]:
        return self.searcher.reader.scores(self.query, [*self.ahead, *self.ids])

    @cached_property
    def _asked(self) -> Tokens:
        return self.searcher.evaluator.analyser([Text(text=" ".join(self.subjects))])[0]

    @cached_property
    def _space(self) -> "VectorSpace":
        from engine.search.textbook import VectorSpace

        return VectorSpace(self.searcher.tokens(self.ids), reader=self.searcher.reader)
