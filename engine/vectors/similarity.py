"""How alike two vectors are, by the classic measures."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats


def unit(rows: Floats) -> Floats:
    """Dense rows at length 1. A row of zeros stays one."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)


def squared_lengths(vectors: csr_array) -> Floats:
    squares = csr_array((vectors.data**2, vectors.indices, vectors.indptr), vectors.shape)
    return squares @ np.ones(vectors.shape[1], vectors.dtype)


def similarities(products: Floats, left: Floats, right: Floats, measure: str) -> Floats:
    """From (left, right) inner products, and each side's squared lengths.

    A Euclidean distance d becomes 1 / (1 + d), so that higher is nearer under every measure.
    """
    left = left[:, None]
    match measure:
        case "inner-product":
            return products
        case "euclidean":
            return 1 / (1 + np.sqrt(np.maximum(left + right - 2 * products, 0)))
        case "cosine":
            whole = np.sqrt(left) * np.sqrt(right)
        case "dice":
            whole = (left + right) / 2
        case "jaccard":
            whole = left + right - products
        case _:
            raise ValueError(f"{measure!r} is not a measure of similarity")
    return products / np.maximum(whole, np.finfo(np.float32).tiny)
