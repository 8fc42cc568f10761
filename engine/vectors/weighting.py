"""The SMART weightings. Salton and Buckley 1988."""

import re
from collections.abc import Callable, Mapping

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.vectors.recipe import SMART

SLOPE = 0.2  # of pivoted normalisation

_IDFS: Mapping[str, Callable[[Ints, int], Floats]] = {
    "ratio": lambda df, n: n / np.maximum(df, 1),
    "log": lambda df, n: np.log10(n / np.maximum(df, 1)),
    "log2": lambda df, n: np.log2(n / np.maximum(df, 1)),
    "ln": lambda df, n: np.log(n / np.maximum(df, 1)),
    "smooth": lambda df, n: 1 + np.log(n / (1 + df)),
    "probabilistic": lambda df, n: np.log10(np.maximum((n - df) / np.maximum(df, 1), 1)),
    # The root tempers idf, which would favour the features least likely to be seen again.
    "tempered": lambda df, n: np.sqrt(1 + idf(df + 1, n + 2)) - 1,
}


def idf(df: Ints, documents: int, form: str = "ln") -> Floats:
    """ln(N / df) or another form; a term that was never seen counts as seen once."""
    return _IDFS[form](df, max(documents, 1)).astype(np.float32)


def _of_each_row(reduce: np.ufunc, values: Floats, indptr: Ints) -> Floats:
    """For each stored entry, the reduction of its row's values."""
    lengths = np.diff(indptr)
    filled = lengths > 0
    return np.repeat(reduce.reduceat(values, indptr[:-1][filled]), lengths[filled])


def _damped(tf: Floats) -> Floats:
    """1 + ln tf. A fraction, as from a soft cluster, stays as it is."""
    return np.minimum(tf, 1) + np.log(np.maximum(tf, 1))


def _frequencies(tf: Floats, letter: str, indptr: Ints) -> Floats:
    match letter:
        case "a":
            return 0.5 + 0.5 * tf / _of_each_row(np.maximum, tf, indptr)
        case "b":
            return np.ones_like(tf)
        case "l":
            return _damped(tf)
        case "d":
            return _damped(_damped(tf))
        case "L":
            total, size = (_of_each_row(np.add, one, indptr) for one in (tf, np.ones_like(tf)))
            return _damped(tf) / _damped(total / size)
    return tf


def lengths(weights: csr_array, letter: str, pivot: float = 1) -> Floats:
    """For each stored entry, what a scheme's third letter divides its row by."""
    data, indptr = weights.data, weights.indptr
    if letter == "c":
        norms = np.sqrt(_of_each_row(np.add, data * data, indptr))
        return np.maximum(norms, np.finfo(np.float32).tiny)
    if letter == "u":
        return (1 - SLOPE) * pivot + SLOPE * _of_each_row(np.add, np.ones_like(data), indptr)
    return np.ones_like(data)


def weigh(
    counts: csr_array, scheme: str = "ltc", idfs: Floats | None = None, pivot: float = 1
) -> csr_array:
    """Weigh term frequencies by a three-letter scheme, as docs/methods.md spells them out.

    `idfs` has a value for each column, and `pivot` is a usual document's number of distinct terms.
    """
    if not re.fullmatch(SMART, scheme):
        raise ValueError(f"{scheme!r} is not a SMART weighting: it must match {SMART}")
    frequency, rarity, length = list(scheme)
    weights = _frequencies(counts.data.astype(np.float32), frequency, counts.indptr)
    if rarity != "n":
        if idfs is None:
            raise ValueError(f"the weighting {scheme!r} needs each term's idf")
        weights *= idfs.take(counts.indices)
    matrix = csr_array((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    if length != "n":
        matrix.data /= lengths(matrix, length, pivot)
    return matrix
