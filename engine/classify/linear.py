"""A scorer that is a sparse matrix of weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints

Rows = tuple[Floats, Ints, Ints]


def rows_of(matrix: csr_array) -> Rows:
    """The arrays of a matrix in one set of types, so that a kernel is compiled only once.

    Unsigned indices spare numba its test for negative ones.
    """
    indices = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.data.astype(np.float32, copy=False), indices, matrix.indptr.astype(np.uint64)


@njit(cache=True, nogil=True)
def _multiply(vectors: Rows, weights: Rows, scores: Floats) -> None:
    values, features, bounds = vectors
    amounts, categories, starts = weights
    for row in range(len(scores)):
        for at in range(bounds[row], bounds[row + 1]):
            value, feature = values[at], features[at]
            for entry in range(starts[feature], starts[feature + 1]):
                scores[row, categories[entry]] += value * amounts[entry]


@dataclass(frozen=True)
class Linear:
    weights: csr_array  # (features, categories)

    @classmethod
    def of(cls, weights: csr_array) -> "Linear":
        """Rounded as they will be stored, so that a saved model files as a fresh one does."""
        weights.data[:] = weights.data.astype(np.float16)
        return cls(weights)

    def scores(self, vectors: csr_array) -> Floats:
        scores = np.zeros((vectors.shape[0], self.weights.shape[1]), np.float32)
        _multiply(rows_of(vectors), rows_of(self.weights), scores)
        return scores

    published = scores

    def arrays(self) -> dict[str, NDArray[Any]]:
        width = self.weights.shape[1]
        return {
            "weights": self.weights.data.astype(np.float16),
            "weight_columns": self.weights.indices.astype(np.min_scalar_type(width)),
            "weight_bounds": self.weights.indptr,
            "weight_shape": np.array(self.weights.shape),
        }

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> "Linear":
        amounts = arrays["weights"].astype(np.float32)
        parts = (amounts, arrays["weight_columns"], arrays["weight_bounds"])
        return cls(csr_array(parts, shape=tuple(arrays["weight_shape"])))
