"""The vectors that are clustered: unit tf-idf rows over the terms that documents share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count_terms
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, lengths, weigh

TITLE_WEIGHT = 3
WEIGHTING = "ltc"
MOST_TERMS = 60_000  # the most frequent; a method may hold a dense row of them for each cluster


def unit(rows: csr_array) -> csr_array:
    return csr_array((rows.data / lengths(rows, "c"), rows.indices, rows.indptr), rows.shape)


def members(labels: Ints, count: int, weights: Floats | None = None) -> csr_array:
    """(clusters, documents), so that its product with vectors adds up each cluster's."""
    inside = np.flatnonzero(labels >= 0).astype(np.int32)
    amounts = np.ones(len(inside), np.float32) if weights is None else weights[inside]
    return csr_array((amounts, (labels[inside].astype(np.int32), inside)), (count, len(labels)))


@dataclass(frozen=True)
class Space:
    vocabulary: Vocabulary
    weighting: str

    @classmethod
    def learn(
        cls, documents: Sequence[Tokens], weighting: str = "", least: int = 1
    ) -> tuple["Space", csr_array]:
        """The space of these documents, and their vectors in it.

        A term of one document says nothing about likeness. It is kept only if fewer than `least`
        documents would have a term otherwise.
        """
        counts = count_terms(documents, TITLE_WEIGHT)
        whole = Vocabulary.of(counts)
        frequent = np.zeros(len(whole), bool)
        frequent[np.argsort(-whole.df, kind="stable")[:MOST_TERMS]] = True
        for least_df in (2, 1):
            space = cls(whole.only(frequent & (whole.df >= least_df)), weighting or WEIGHTING)
            vectors = space._weigh(counts)
            if np.count_nonzero(np.diff(vectors.indptr)) >= least:
                break
        return space, vectors

    def vectors(self, documents: Sequence[Tokens]) -> csr_array:
        return self._weigh(count_terms(documents, TITLE_WEIGHT))

    def _weigh(self, counts: Counts) -> csr_array:
        known = self.vocabulary
        form = "probabilistic" if self.weighting[1] == "p" else "ln"
        # One document more, so that a term which all of them have keeps a little weight.
        idfs = idf(known.df, known.documents + 1, form)
        vectors = weigh(known.vectors(counts), self.weighting[:2] + "n", idfs)
        vectors.eliminate_zeros()
        return unit(vectors)
