"""The terms of a set of documents, with their document frequencies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Hashes, Ints
from engine.vectors.counts import Counts


@dataclass(frozen=True)
class Vocabulary:
    hashes: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))  # sorted
    df: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    documents: int = 0

    @classmethod
    def of(cls, counts: Counts) -> "Vocabulary":
        matrix, order = counts.matrix, np.argsort(counts.hashes)
        df = np.bincount(matrix.indices, minlength=len(order)).astype(np.int32)
        return cls(counts.hashes[order], df[order], matrix.shape[0])

    def __len__(self) -> int:
        return len(self.hashes)

    def __add__(self, other: "Vocabulary") -> "Vocabulary":
        is_new = self.columns(other.hashes) < 0
        places = np.searchsorted(self.hashes, other.hashes[is_new])
        hashes = np.insert(self.hashes, places, other.hashes[is_new])
        df = np.insert(self.df, places, 0)
        df[np.searchsorted(hashes, other.hashes)] += other.df
        return Vocabulary(hashes, df, self.documents + other.documents)

    def only(self, kept: Bools) -> "Vocabulary":
        return Vocabulary(self.hashes[kept], self.df[kept], self.documents)

    def columns(self, hashes: Hashes) -> Ints:
        """The column of each hash, or -1."""
        if not len(self):
            return np.full(len(hashes), -1, np.int32)
        order = np.argsort(hashes)  # sorted keys are searched several times as fast
        places = np.empty(len(hashes), np.int32)
        places[order] = np.minimum(np.searchsorted(self.hashes, hashes[order]), len(self) - 1)
        return np.where(self.hashes[places] == hashes, places, -1)

    def vectors(self, counts: Counts) -> csr_array:
        """The counts in this vocabulary's columns, without the terms that it lacks."""
        matrix = counts.matrix
        columns = self.columns(counts.hashes).take(matrix.indices)
        arrays = (matrix.data * (columns >= 0), np.maximum(columns, 0), matrix.indptr.copy())
        vectors = csr_array(arrays, shape=(matrix.shape[0], len(self) or 1))
        vectors.eliminate_zeros()
        return vectors

    def arrays(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def load(cls, arrays: Mapping[str, Any]) -> "Vocabulary":
        return cls(arrays["hashes"], arrays["df"], int(arrays["documents"]))
