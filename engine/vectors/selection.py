"""Which features tell categories apart, by χ². Yang and Pedersen 1997."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints


def presence(vectors: csr_array) -> csr_array:
    held = (vectors.data != 0).astype(np.float32)
    return csr_array((held, vectors.indices, vectors.indptr), vectors.shape)


def chi_square(present: csr_array, members: csr_array) -> csr_array:
    """N(ad − bc)² / ((a+c)(b+d)(a+b)(c+d)), as (categories, features), from two 0/1 matrices.

    A pair that never meets in a document is left at 0, which keeps the result sparse.
    """
    both = (members.T.astype(np.float32).tocsr() @ present).tocoo()
    total, a = present.shape[0], both.data.astype(float)
    having = present.sum(axis=0).astype(float).take(both.col)
    inside = members.sum(axis=0).astype(float).take(both.row)
    b, c, d = having - a, inside - a, total - having - inside + a
    margins = (a + c) * (b + d) * (a + b) * (c + d)
    values = total * (a * d - b * c) ** 2 / np.maximum(margins, 1)
    return csr_array((values, (both.row, both.col)), both.shape)


def best(strengths: Floats | Ints, count: int) -> Ints:
    """The places of the strongest, in their own order."""
    return np.sort(np.argsort(-strengths, kind="stable")[:count])
