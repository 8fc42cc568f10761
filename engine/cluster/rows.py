"""Sparse rows for the kernels, and how near each is to its own cluster."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.space import members
from engine.vectors.similarity import squared_lengths

Arrays = tuple[Floats, Ints, Ints]


def arrays(rows: csr_array) -> Arrays:
    """The data, indices and indptr, in the types that the kernels are compiled for."""
    indices, indptr = (one.astype(np.int32, copy=False) for one in (rows.indices, rows.indptr))
    return rows.data.astype(np.float32, copy=False), indices, indptr


def heaviest(rows: csr_array, most: int) -> csr_array:
    """Only the `most` largest entries of each row, which must be positive."""
    rows = rows.copy()
    for row in np.flatnonzero(np.diff(rows.indptr) > most):
        values = rows.data[rows.indptr[row] : rows.indptr[row + 1]]
        values[values.argpartition(-most)[:-most]] = 0
    rows.eliminate_zeros()
    return rows


@njit(cache=True, nogil=True)
def _products(rows: Arrays, centres: Arrays, width: int, labels: Ints, order: Ints) -> Floats:
    (data, indices, indptr), (weights, terms, starts) = rows, centres
    products, centre = np.zeros(len(labels), np.float32), np.zeros(width, np.float32)
    label, held = -1, range(0)
    for row in order:
        if labels[row] != label:
            for at in held:
                centre[terms[at]] = 0
            label = labels[row]
            held = range(np.int64(starts[label]), np.int64(starts[label + 1]))
            for at in held:
                centre[terms[at]] = weights[at]
        for at in range(indptr[row], indptr[row + 1]):
            products[row] += data[at] * centre[indices[at]]
    return products


def products_with_own(vectors: csr_array, centres: csr_array, labels: Ints) -> Floats:
    """Each row's inner product with the centre that its label names; 0 without a label."""
    order = np.argsort(labels)
    return _products(arrays(vectors), arrays(centres), vectors.shape[1], labels, order)


def likeness_to_others(vectors: csr_array, labels: Ints) -> Floats:
    """Each unit row's cosine with the other rows of its cluster; 0 if it is alone."""
    totals = members(labels, labels.max(initial=-1) + 1) @ vectors
    products = products_with_own(vectors, totals, labels)
    rest = squared_lengths(totals)[labels] - 2 * products + 1
    return (products - 1) / np.sqrt(np.maximum(rest, 1))
