"""What the methods do alike with rows, be they sparse or dense."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from engine.arrays import Floats, Ints
from engine.cluster import space
from engine.cluster.grouping import Points
from engine.vectors.similarity import similarities

Rows = Any  # a csr_array or a two-dimensional array
AT_ONCE = 500  # rows whose products with all others are worked out together
TINY = 1e-12


def array(rows: Rows) -> Floats:
    return rows.toarray() if issparse(rows) else rows


def squares(rows: Rows) -> Floats:
    """Each row's squared length."""
    return (rows * rows).sum(axis=1)


def unit(rows: Rows) -> Rows:
    if issparse(rows):
        return space.unit(rows)
    return rows / np.sqrt(np.maximum(squares(rows), TINY))[:, None]


def features(points: Points) -> Rows:
    return points.vectors if points.dense is None else points.dense


def directions(points: Points) -> Rows:
    """The features as unit rows, for the methods that work by cosine alone."""
    return points.vectors if points.dense is None else unit(points.dense)


def sums(rows: Rows, labels: Ints) -> Rows:
    """(clusters, features), as sparse as the rows."""
    return space.members(labels, labels.max() + 1) @ rows


def fitness(rows: Rows, labels: Ints) -> float:
    """What k-means raises: the sum of each unit row's cosine with its cluster."""
    return float(np.sqrt(squares(sums(rows, labels))).sum())


def renumbered(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]


def pairwise(rows: Rows, measure: str) -> Floats:
    """(documents, documents) similarities."""
    size, lengths = rows.shape[0], squares(rows)
    columns = rows.T.tocsr() if issparse(rows) else rows.T
    found = np.empty((size, size), np.float32)
    for first in range(0, size, AT_ONCE):
        part = slice(first, first + AT_ONCE)
        found[part] = similarities(array(rows[part] @ columns), lengths[part], lengths, measure)
    return found


def nearest(scores: Floats) -> Ints:
    """Each row's best column. One that nobody chose takes the worst served row that is spare."""
    labels = scores.argmax(axis=1)
    sizes = np.bincount(labels, minlength=scores.shape[1])
    if not sizes.all():
        worst = iter(np.argsort(scores.max(axis=1), kind="stable"))
        for empty in np.flatnonzero(sizes == 0):
            row = next(at for at in worst if sizes[labels[at]] > 1)
            sizes[labels[row]] -= 1
            labels[row] = empty
    return labels
