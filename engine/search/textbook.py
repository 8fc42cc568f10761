"""The vector space model with nothing added, so that a hand calculation gives its numbers."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.search.index import pieces
from engine.search.rankings import OVER_LENGTH
from engine.search.reader import Reader
from engine.text.tokens import Tokens, has_weight
from engine.vectors.counts import count_terms, read
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh


class VectorSpace:
    """Documents and a query are weighted, and score their inner product."""

    def __init__(
        self, documents: Sequence[Tokens], idf_form: str = "log", reader: Reader | None = None
    ) -> None:
        """With a reader, they are a few of its documents, and a term's rarity is looked up."""
        self.idf_form, self.is_indexed = idf_form, reader is not None
        documents = list(map(self._counted, documents))
        counts = count_terms(documents)
        self.vocabulary = Vocabulary.of(counts)
        self.counts = self.vocabulary.vectors(counts)
        self.pivot = counts.matrix.nnz / max(len(documents), 1)
        self.df = self.vocabulary.df if len(self.vocabulary) else np.ones(1, np.int32)
        self.size = reader.searcher.num_docs if reader else len(documents)
        if reader:
            terms = list({term for document in documents for term in document.terms.split()})
            columns = self.vocabulary.columns(read([" ".join(terms)]).hashes)
            self.df[columns] = [reader.searcher.doc_freq("text", term) for term in terms]

    def _counted(self, tokens: Tokens) -> Tokens:
        if not self.is_indexed:
            return tokens
        return Tokens("", "", pieces(" ".join(filter(has_weight, tokens.terms.split()))))

    def scores(self, query: Tokens, weighting: str) -> Floats:
        """By ddd.qqq, by ddd for both, or by tf·idf over the document's length."""
        asked = self.vocabulary.vectors(count_terms([self._counted(query)]))
        schemes = ("ntn.bnn" if weighting == OVER_LENGTH else weighting).split(".")
        documents, question = (
            weigh(counts, scheme, self._idfs(scheme), self.pivot)
            for counts, scheme in [(self.counts, schemes[0]), (asked, schemes[-1])]
        )
        scores = documents @ question.toarray()[0]
        if weighting == OVER_LENGTH:
            scores /= np.maximum(self.counts.sum(axis=1), 1)
        return scores

    def _idfs(self, scheme: str) -> Floats:
        return idf(self.df, self.size, "probabilistic" if scheme[1] == "p" else self.idf_form)

    def rank(self, query: Tokens, weighting: str, limit: int) -> dict[int, float]:
        """The best documents' rows and scores, ties in order."""
        scores = self.scores(query, weighting)
        best = np.argsort(-scores, kind="stable")[:limit].tolist()
        return {row: float(scores[row]) for row in best if scores[row] > 0}
