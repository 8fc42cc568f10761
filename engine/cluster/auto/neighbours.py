"""Each document's nearest neighbours, in time linear in the number of documents."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.geometry import directions
from engine.cluster.grouping import Points
from engine.cluster.rows import Arrays, arrays, heaviest
from engine.crew import Crew

TERMS = 50  # a document looks only by its heaviest terms
POSTINGS = 200  # a term leads only to the documents in which it weighs most
BLOCK = 2000  # documents for a thread at a time
TRACE = np.float32(1e-20)  # so that a sum is never 0 again once it has been added to


@njit(cache=True, nogil=True)
def _search(rows: Arrays, postings: Arrays, first: int, found: Ints, cosines: Floats) -> None:
    data, indices, indptr = rows
    weights, documents, starts = postings
    sums, touched = np.zeros(len(indptr), np.float32), np.empty(len(indptr), np.uint32)
    for row in range(first, first + len(found)):
        size = 0
        for at in range(indptr[row], indptr[row + 1]):
            value, term = data[at], indices[at]
            for posting in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
                other = np.uint32(documents[posting])
                touched[np.uint64(size)] = other
                size += sums[other] == 0
                sums[other] += value * weights[posting] + TRACE
        sums[row] = 0
        best, nearest = cosines[row - first], found[row - first]
        least = best[-1]
        for other in touched[:size]:
            cosine, sums[other] = sums[other], 0
            if cosine > least:
                place = len(best) - 1
                while place and best[place - 1] < cosine:
                    best[place], nearest[place] = best[place - 1], nearest[place - 1]
                    place -= 1
                best[place], nearest[place] = cosine, other
                least = best[-1]


def firsts(found: csr_array, most: int) -> csr_array:
    """The first `most` neighbours in each row."""
    ranks = np.arange(found.nnz) - found.indptr[:-1].repeat(np.diff(found.indptr))
    kept = np.flatnonzero(ranks < most)
    bounds = np.searchsorted(kept, found.indptr).astype(np.int32)
    return csr_array((found.data[kept], found.indices[kept], bounds), found.shape)


def neighbours(points: Points, count: int) -> csr_array:
    """(documents, documents): in each row the cosines of at most `count` others, highest first."""
    size = len(points.documents)
    if points.dense is None:
        found, cosines = _by_terms(points.vectors, count)
    else:
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=min(count, size - 1)).fit(directions(points))
        distances, found = search.kneighbors()
        cosines = np.maximum(1 - distances**2 / 2, 0).astype(np.float32)
    bounds = np.arange(size + 1, dtype=np.int32) * found.shape[1]
    graph = csr_array((cosines.ravel(), found.ravel().astype(np.int32), bounds), (size, size))
    graph.eliminate_zeros()
    return graph


def _by_terms(vectors: csr_array, count: int) -> tuple[Ints, Floats]:
    size, postings = vectors.shape[0], heaviest(vectors.T.tocsr(), POSTINGS)
    found, cosines = np.zeros((size, count), np.int32), np.zeros((size, count), np.float32)
    rows, lists = arrays(heaviest(vectors, TERMS)), arrays(postings)
    Crew().map(
        lambda at: _search(rows, lists, at, found[at : at + BLOCK], cosines[at : at + BLOCK]),
        range(0, size, BLOCK),
    )
    return found, cosines
