"""Spherical k-means that moves one document at a time. Hartigan 1975; Zhao and Karypis 2004.

It raises the sum of each document's cosine with its cluster, which is the sum of the lengths of
the clusters' totals. A move is judged by its exact effect, so no document holds itself in place.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.rows import Arrays, arrays

PASSES = 30
SETTLED = 0.003  # the share of documents whose moving no longer calls for another pass
NO_GAIN = 1e-6  # within the rounding of float32


@njit(inline="always", fastmath=True)
def _multiply(values: Floats, columns: Ints, totals: Floats, products: Floats) -> float:
    """Fill in a row's product with each total, and return its squared length."""
    for cluster in range(len(products)):
        products[cluster] = 0
    last, own = len(values) - 1, 0.0
    for at in range(0, len(values), 4):  # four at once spare most of the stores to `products`
        second, third, fourth = min(at + 1, last), min(at + 2, last), min(at + 3, last)
        a, b = values[at], values[second] * np.float32(at + 1 <= last)
        c, d = (
            values[third] * np.float32(at + 2 <= last),
            values[fourth] * np.float32(at + 3 <= last),
        )
        i, j = np.uint32(columns[at]), np.uint32(columns[second])
        k, m = np.uint32(columns[third]), np.uint32(columns[fourth])
        own += a * a + b * b + c * c + d * d
        for cluster in range(len(products)):
            products[cluster] += (
                a * totals[i, cluster]
                + b * totals[j, cluster]
                + c * totals[k, cluster]
                + d * totals[m, cluster]
            )
    return own


@njit(cache=True, nogil=True, fastmath=True)
def _relocate(rows: Arrays, totals: Floats, labels: Ints, order: Ints, passes: int) -> float:
    """A document without a label joins its best cluster when its turn comes."""
    (data, indices, indptr), count = rows, totals.shape[1]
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
            own = _multiply(
                data[indptr[row] : indptr[row + 1]], indices[indptr[row] :], totals, products
            )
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


def _settled(rows: csr_array, start: Ints, order: Ints, passes: int = PASSES) -> tuple[float, Ints]:
    labels = start.astype(np.int64)
    totals = np.zeros((rows.shape[1], labels.max(initial=0) + 1), np.float32)
    return _relocate(arrays(rows), totals, labels, order, passes), labels


def relocate(vectors: csr_array | Floats, labels: Ints, passes: int = PASSES) -> Ints:
    """Move documents between clusters while that helps. No cluster is emptied.

    A document with a negative label joins a cluster too.
    """
    order = np.random.default_rng(0).permutation(len(labels))
    return _settled(csr_array(vectors), labels, order, passes)[1]


def kmeans(vectors: csr_array | Floats, count: int, seed: int = 0, starts: int = 1) -> Ints:
    """Labels from 0 for rows of unit length: the best of so many random starts."""
    rows, random = csr_array(vectors), np.random.default_rng(seed)
    size = rows.shape[0]

    def attempt() -> tuple[float, Ints]:
        order, labels = random.permutation(size), np.full(size, -1)
        labels[order[:count]] = np.arange(min(count, size))
        return _settled(rows, labels, order)

    return max((attempt() for _ in range(starts)), key=lambda found: found[0])[1]
