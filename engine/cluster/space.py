"""The vectors that are clustered: unit tf-idf rows over the terms that documents share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count_terms
from engine.vectors.features import count_syllables
from engine.vectors.similarity import squared_lengths
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, lengths, weigh

# Chosen on the sets that docs/clusters-method.md lists.
TITLE_WEIGHT = 3
IDF_POWER = 1.25  # common words add up in a cluster's total, so they count for less than in search
SYLLABLE_WEIGHT = 0.6  # headlines share characters far more often than whole words
SYLLABIC = ("zh", "ko")
MOST_TERMS = 60_000  # the most frequent; a method may hold a dense row of them for each cluster


def unit(rows: csr_array) -> csr_array:
    return csr_array((rows.data / lengths(rows, "c"), rows.indices, rows.indptr), rows.shape)


def members(labels: Ints, count: int) -> csr_array:
    """(clusters, documents), so that its product with vectors adds up each cluster's."""
    inside = np.flatnonzero(labels >= 0).astype(np.int32)
    amounts = np.ones(len(inside), np.float32)
    return csr_array((amounts, (labels[inside].astype(np.int32), inside)), (count, len(labels)))


def _counted(documents: Sequence[Tokens], is_plain: bool) -> tuple[Counts, Floats]:
    """The counts, and what each column's kind of feature weighs."""
    terms = count_terms(documents, 1 if is_plain else TITLE_WEIGHT)
    texts = [one.words if one.language in SYLLABIC and not is_plain else "" for one in documents]
    if not any(texts):
        return terms, np.ones(len(terms.hashes), np.float32)
    syllables = count_syllables(texts, TITLE_WEIGHT)
    widths = len(terms.hashes), len(syllables.hashes)
    weights = np.array([1, SYLLABLE_WEIGHT], np.float32).repeat(widths)
    return terms.beside(syllables), weights


@dataclass(frozen=True)
class Space:
    vocabulary: Vocabulary
    weighting: str  # a SMART scheme, which is applied to plain terms; empty for the default

    @classmethod
    def learn(
        cls, documents: Sequence[Tokens], weighting: str = "", least: int = 1
    ) -> tuple["Space", csr_array]:
        """The space of these documents, and their vectors in it.

        A term of one document says nothing about likeness. The default keeps it only if fewer than
        `least` documents would have a term otherwise.
        """
        counted = _counted(documents, bool(weighting))
        whole = Vocabulary.of(counted[0])
        frequent = np.zeros(len(whole), bool)
        frequent[np.argsort(-whole.df, kind="stable")[:MOST_TERMS]] = True
        for least_df in (1,) if weighting else (2, 1):
            space = cls(whole.only(frequent & (whole.df >= least_df)), weighting)
            vectors, _ = space._weigh(*counted)
            if np.count_nonzero(np.diff(vectors.indptr)) >= least:
                break
        return space, vectors

    def vectors(self, documents: Sequence[Tokens]) -> tuple[csr_array, Floats]:
        """Unit rows, and the share of each document's length that lies in this space."""
        return self._weigh(*_counted(documents, bool(self.weighting)))

    def _rarities(self, df: Ints) -> Floats:
        documents = self.vocabulary.documents
        if not self.weighting:  # one more, so that a term which all have keeps a little weight
            return idf(df, documents + 1) ** IDF_POWER
        return idf(df, max(documents, 2), "probabilistic" if "p" in self.weighting else "ln")

    def _weigh(self, counts: Counts, weights: Floats) -> tuple[csr_array, Floats]:
        df = np.append(self.vocabulary.df, 0).take(self.vocabulary.columns(counts.hashes))
        scheme = (self.weighting or "ltc")[:2] + "n"
        whole = weigh(counts.matrix, scheme, weights * self._rarities(df))
        vectors = self.vocabulary.vectors(Counts(whole, counts.hashes))
        squares = np.maximum(squared_lengths(whole), np.finfo(np.float32).tiny)
        return unit(vectors), np.sqrt(squared_lengths(vectors) / squares)
