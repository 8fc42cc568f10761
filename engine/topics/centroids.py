"""Centroids: sums of sparse vectors, cut to a fixed length, and their stored form."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Hashes, Ints
from engine.numbering import number

TERMS = 96  # kept of a vector; fewer split the labelled running stories, and more only cost time
ENTRY = np.dtype([("hash", "<u8"), ("weight", "<f4")])  # stored centroids depend on it


def heaviest(matrix: csr_array) -> csr_array:
    """Each row's `TERMS` heaviest terms, and of equal ones the first. Weights must be positive."""
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths), dtype=np.uint64), lengths)
    lightness = ~matrix.data.view(np.uint32)  # positive floats are ordered as their bits are
    order = np.argsort(rows << np.uint64(32) | lightness, kind="stable")
    kept = order[np.arange(len(rows)) - np.repeat(matrix.indptr[:-1], lengths) < TERMS]
    indptr = np.append(0, np.minimum(lengths, TERMS).cumsum()).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def add_up(matrix: csr_array, groups: Ints) -> csr_array:
    """The sum of each group's rows. Groups are numbered from 0."""
    places = (groups.astype(np.int32), np.arange(len(groups), dtype=np.int32))
    shape = (groups.max(initial=-1) + 1, len(groups))
    return csr_array((np.ones(len(groups), np.float32), places), shape=shape) @ matrix


def encode(matrix: csr_array, hashes: Hashes) -> list[bytes]:
    """Each row's heaviest terms, as bytes."""
    matrix = heaviest(matrix)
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
