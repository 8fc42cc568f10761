"""The SMART weightings. Salton and Buckley 1988."""

import re

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints


def idf(df: Ints, documents: int) -> Floats:
    """ln(N / df); a term that was never seen counts as seen once."""
    return np.log(max(documents, 1) / np.maximum(df, 1)).astype(np.float32)


def _of_each_row(reduce: np.ufunc, values: Floats, indptr: Ints) -> Floats:
    """For each stored entry, the reduction of its row's values."""
    lengths = np.diff(indptr)
    filled = lengths > 0
    return np.repeat(reduce.reduceat(values, indptr[:-1][filled]), lengths[filled])


def weigh(counts: csr_array, scheme: str = "ltc", idfs: Floats | None = None) -> csr_array:
    """Weigh term frequencies by a three-letter scheme; `idfs` has a value for each column.

    The first letter is n (tf), a (0.5 + 0.5 tf / max tf) or l (1 + ln tf); the second n (1) or
    t (idf); the third n (as it is) or c (unit length).
    """
    if not re.fullmatch("[nal][nt][nc]", scheme):
        raise ValueError(f"{scheme!r} is not a SMART weighting: it must match [nal][nt][nc]")
    frequency, rarity, length = list(scheme)
    weights = counts.data.astype(np.float32)
    if frequency == "a":
        weights = 0.5 + 0.5 * weights / _of_each_row(np.maximum, weights, counts.indptr)
    elif frequency == "l":
        weights = 1 + np.log(weights)
    if rarity == "t":
        if idfs is None:
            raise ValueError(f"the weighting {scheme!r} needs each term's idf")
        weights *= idfs.take(counts.indices)
    if length == "c":
        norms = np.sqrt(_of_each_row(np.add, weights * weights, counts.indptr))
        weights /= np.maximum(norms, np.finfo(np.float32).tiny)
    return csr_array((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
