"""What a method gets, and what it gives."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.text.tokens import Tokens

OUTSIDE = -1  # the cluster of an outlier, and the parent of a top-level cluster


class Points(NamedTuple):
    """Distinct documents in an order of their own, none of them without a feature."""

    vectors: csr_array  # (documents, features), float32 rows of unit length
    documents: Sequence[Tokens]
    dense: Floats | None = None  # (documents, dimensions), if the features were reduced
    is_by_meaning: bool = False  # and the vectors are not of words


class Grouping(NamedTuple):
    labels: Ints  # each document's deepest cluster, from 0
    parents: Ints | None = None  # each cluster's, before its children; None if all are top-level
    memberships: Floats | None = None  # (documents, top-level clusters), where a method has them
