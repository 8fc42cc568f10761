"""Documents and events as short sparse vectors, and the form in which those are stored."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Hashes, Ints
from engine.numbering import number
from engine.topics.rarity import Rarity
from engine.vectors.counts import Counts
from engine.vectors.weighting import weigh

TERMS = 48  # the heaviest of a vector, which alone are kept
ENTRY = np.dtype([("hash", "<u8"), ("weight", "<f4")])  # stored centroids depend on it


def heaviest(matrix: csr_array) -> csr_array:
    """Each row's heaviest terms, heaviest first."""
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    order = np.argsort(rows + 1 / (2 + matrix.data.astype(np.float64)), kind="stable")
    kept = order[np.arange(len(rows)) - matrix.indptr[rows] < TERMS]
    indptr = np.append(0, np.minimum(lengths, TERMS).cumsum()).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def vectors_of(counts: Counts, rarity: Rarity) -> csr_array:
    return weigh(heaviest(weigh(counts.matrix, "ltn", rarity.idf(counts.hashes))), "nnc")


def add_up(matrix: csr_array, rows: Ints, groups: Ints) -> csr_array:
    """The centroid of each group, as the sum of its rows. Groups are numbered from 0."""
    shape = (groups.max(initial=-1) + 1, matrix.shape[0])
    places = (groups.astype(np.int32), rows.astype(np.int32))
    return heaviest(csr_array((np.ones(len(rows), np.float32), places), shape=shape) @ matrix)


def encode(matrix: csr_array, hashes: Hashes) -> list[bytes]:
    entries = np.empty(matrix.nnz, ENTRY)
    entries["hash"], entries["weight"] = hashes[matrix.indices], matrix.data
    data = entries.tobytes()
    return [data[start:end] for start, end in pairwise((matrix.indptr * ENTRY.itemsize).tolist())]


def decode(centroids: Sequence[bytes], hashes: Hashes) -> tuple[csr_array, Hashes]:
    """Stored centroids as rows, and each column's hash. The first columns are those of `hashes`."""
    entries = np.frombuffer(b"".join(centroids), ENTRY)
    every = np.concatenate([hashes, entries["hash"]])
    columns, firsts = number(every)
    indptr = (np.cumsum([0, *map(len, centroids)]) // ENTRY.itemsize).astype(np.int32)
    arrays = (entries["weight"].copy(), columns[len(hashes) :], indptr)
    return csr_array(arrays, shape=(len(centroids), len(firsts))), every[firsts]
