"""Spherical k-means that moves one document at a time. Hartigan 1975; Zhao and Karypis 2004.

It raises the sum of each document's cosine with its cluster, which is the sum of the lengths of
the clusters' totals. A move is judged by its exact effect, so no document holds itself in place.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints

PASSES = 30
SETTLED = 0.003  # the share of documents whose moving no longer calls for another pass
NO_GAIN = 1e-6  # within the rounding of float32


@njit(cache=True, nogil=True, fastmath=True)
def _relocate(
    data: Floats,
    indices: Ints,
    indptr: Ints,
    totals: Floats,
    labels: Ints,
    order: Ints,
    passes: int,
) -> float:
    """A document without a label joins its best cluster when its turn comes."""
    count = totals.shape[1]
    squares, sizes = np.zeros(count), np.zeros(count, np.int64)
    for row in range(len(labels)):
        if labels[row] >= 0:
            sizes[labels[row]] += 1
            for at in range(indptr[row], indptr[row + 1]):
                before = totals[indices[at], labels[row]]
                squares[labels[row]] += data[at] * (2 * before + data[at])
                totals[indices[at], labels[row]] = before + data[at]
    products, lengths = np.zeros(count, np.float32), np.sqrt(squares)
    for _ in range(passes):
        moved = 0
        for row in order:
            old = labels[row]
            if old >= 0 and sizes[old] == 1:
                continue
            for cluster in range(count):
                products[cluster] = 0
            own = 0.0
            for at in range(indptr[row], indptr[row + 1]):
                value, column = data[at], np.uint64(indices[at])
                own += value * value
                for cluster in range(count):
                    products[cluster] += value * totals[column, cluster]
            new, best, without = old, -1e30, 0.0
            if old >= 0:
                without = max(squares[old] - 2 * products[old] + own, 0.0)
                best = lengths[old] - np.sqrt(without) + NO_GAIN
            for cluster in range(count):
                reach = best + lengths[cluster]
                grown = max(squares[cluster] + 2 * products[cluster] + own, 0.0)
                if cluster != old and (reach < 0 or grown > reach * reach):
                    new, best = cluster, np.sqrt(grown) - lengths[cluster]
            if new == old:
                continue
            for at in range(indptr[row], indptr[row + 1]):
                totals[indices[at], new] += data[at]
            squares[new] = max(squares[new] + 2 * products[new] + own, 0.0)
            lengths[new], labels[row] = np.sqrt(squares[new]), new
            sizes[new] += 1
            moved += 1
            if old >= 0:
                for at in range(indptr[row], indptr[row + 1]):
                    totals[indices[at], old] -= data[at]
                squares[old], lengths[old] = without, np.sqrt(without)
                sizes[old] -= 1
        if moved <= SETTLED * len(order):
            break
    return float(lengths.sum())


def compiled_form(vectors: csr_array | Floats) -> csr_array:
    """Sparse, and in the types that the kernels are compiled for."""
    rows = csr_array(vectors, dtype=np.float32)
    places = (one.astype(np.int32, copy=False) for one in (rows.indices, rows.indptr))
    return csr_array((rows.data, *places), rows.shape)


def _settled(rows: csr_array, start: Ints, order: Ints, passes: int = PASSES) -> tuple[float, Ints]:
    labels = start.astype(np.int64)
    totals = np.zeros((rows.shape[1], labels.max(initial=0) + 1), np.float32)
    return _relocate(rows.data, rows.indices, rows.indptr, totals, labels, order, passes), labels


def relocate(vectors: csr_array | Floats, labels: Ints, passes: int = PASSES) -> Ints:
    """Move documents between clusters while that helps. No cluster is emptied.

    A document with a negative label joins a cluster too.
    """
    order = np.random.default_rng(0).permutation(len(labels))
    return _settled(compiled_form(vectors), labels, order, passes)[1]


def kmeans(vectors: csr_array | Floats, count: int, seed: int = 0, starts: int = 1) -> Ints:
    """Labels from 0 for rows of unit length: the best of so many random starts."""
    rows, random = compiled_form(vectors), np.random.default_rng(seed)
    size = rows.shape[0]

    def attempt() -> tuple[float, Ints]:
        order, labels = random.permutation(size), np.full(size, -1)
        labels[order[:count]] = np.arange(min(count, size))
        return _settled(rows, labels, order)

    return max((attempt() for _ in range(starts)), key=lambda found: found[0])[1]
