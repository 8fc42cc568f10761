"""A sample of the corpus: which words are usual, and what a profile should mostly pass over."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from engine.arrays import Floats, Hashes, Ints
from engine.text.tokens import PART, Tokens
from engine.vectors.counts import Counts, count_terms
from engine.vectors.weighting import idf, weigh

SIZE = 2000  # documents
GROWTH = 1.25  # of the corpus, after which the sample is drawn again
LONGEST_WAIT = 20_000  # documents, so that a large corpus's new words become usual too
TITLE = 3  # times that a word of the title counts
# Imagined documents that share no word with the real ones: five documents cannot show that a word
# in three of them is common.
PADDING = 20

# Only between words: 반/도체 (semi/conductor) stays whole.
_JOINT = re.compile(f"{PART}(?<=[가-힣]{{2}}{PART})(?=[가-힣]{{2}})")


def positions(total: int) -> list[int]:
    """The sequence numbers, from 1, of a sample spread evenly over the corpus."""
    size = min(total, SIZE)
    return [(at + 1) * total // size for at in range(size)]


def milestone(total: int) -> int:
    """The size that a corpus of `total` documents had when its backdrop was last drawn."""
    reached = 0
    while (following := int(min(reached * GROWTH, reached + LONGEST_WAIT)) + 1) <= total:
        reached = following
    return reached


def parts(terms: str) -> str:
    """Korean writes one compound with and without spaces, so profiles know its parts alone."""
    return _JOINT.sub(" ", terms)


def count_parts(documents: Sequence[Tokens]) -> Counts:
    apart = [
        one._replace(terms=parts(one.terms)) if PART in one.terms else one for one in documents
    ]
    return count_terms(apart, TITLE)


def places(hashes: Hashes, among: Hashes) -> Ints:
    """Where each hash is among sorted ones, or one past the last."""
    at = np.searchsorted(among, hashes)
    return np.where(np.append(among, np.uint64(0))[at] == hashes, at, len(among))


class Backdrop:
    def __init__(self, counts: csc_array, hashes: Hashes) -> None:
        """(documents, terms) counts, and the terms' hashes in ascending order."""
        self._counts, self._hashes = counts, hashes
        frequencies = np.append(np.diff(counts.indptr), 0)
        self._idfs = idf(frequencies + 1, len(self) + PADDING)

    @classmethod
    def of(cls, documents: Sequence[Tokens]) -> "Backdrop":
        counts = count_parts(documents)
        order = np.argsort(counts.hashes)
        return cls(counts.matrix.tocsc()[:, order], counts.hashes[order])

    def __len__(self) -> int:
        return int(self._counts.shape[0])

    def idf(self, hashes: Hashes) -> Floats:
        return self._idfs[places(hashes, self._hashes)]

    def vectors(self, counts: Counts) -> csr_array:
        """Rows of unit length, by tf-idf."""
        return weigh(counts.matrix, "ltc", self.idf(counts.hashes))

    def sample(self, hashes: Hashes) -> csr_array:
        """The sample's vectors, with a column for each of these terms alone."""
        return self._columns[:, places(hashes, self._hashes)].tocsr()

    @cached_property
    def _columns(self) -> csc_array:
        """With an empty one at the end, for unknown terms."""
        columns = weigh(self._counts.tocsr(), "ltc", self._idfs).tocsc()
        columns.resize(len(self), len(self._hashes) + 1)
        return columns
