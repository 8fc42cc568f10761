"""The vector space model with nothing added, so that a hand calculation gives its numbers."""

from collections.abc import Sequence

import numpy as np

from engine.text.tokens import Tokens
from engine.vectors.counts import count_terms
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh


class VectorSpace:
    """Documents and queries get the same SMART weighting, and score their inner product."""

    def __init__(self, documents: Sequence[Tokens], weighting: str, idf_form: str) -> None:
        counts = count_terms(documents)
        self.vocabulary, self.weighting = Vocabulary.of(counts), weighting
        self.idfs = idf(
            self.vocabulary.df if len(self.vocabulary) else np.ones(1, int),
            len(documents),
            idf_form,
        )
        self.pivot = counts.matrix.nnz / max(len(documents), 1)
        self.vectors = weigh(self.vocabulary.vectors(counts), weighting, self.idfs, self.pivot)

    def rank(self, query: Tokens, limit: int) -> dict[int, float]:
        """The best documents' rows and scores, ties in order."""
        counts = self.vocabulary.vectors(count_terms([query]))
        scores = self.vectors @ weigh(counts, self.weighting, self.idfs, self.pivot).toarray()[0]
        best = np.argsort(-scores, kind="stable")[:limit].tolist()
        return {row: float(scores[row]) for row in best if scores[row] > 0}
