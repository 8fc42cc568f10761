"""Spectral clustering by the normalised affinity's eigenvectors. Ng, Jordan and Weiss 2002."""

import warnings

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lobpcg

from engine.arrays import Floats
from engine.cluster.geometry import TINY, features, pairwise, unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import Spectral

STARTS = 10
ROUNDS, TOLERANCE = 100, 1e-4  # of the eigensolver; k-means needs no more


def group(points: Points, count: int, method: Spectral) -> Grouping:
    affinity = pairwise(features(points), method.measure)
    np.fill_diagonal(affinity, 0)
    np.maximum(affinity, 0, out=affinity)
    graph = _nearest_only(affinity, method.neighbours) if method.neighbours else affinity
    degrees = graph.sum(axis=1)
    if method.neighbours:  # or each small island would claim an eigenvector. Qin and Rohe 2013
        degrees += degrees.mean()
    scales = 1 / np.sqrt(np.maximum(degrees, TINY))
    start = np.random.default_rng(0).standard_normal((len(scales), count), np.float32)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        axes = lobpcg(graph * scales[:, None] * scales, start, tol=TOLERANCE, maxiter=ROUNDS)[1]
    return Grouping(kmeans(unit(axes), count, starts=STARTS))


def _nearest_only(affinity: Floats, count: int) -> csr_array:
    """A tie that only one of its ends chose counts half."""
    for row in affinity:
        row[np.argpartition(row, -min(count, len(row)))[:-count]] = 0
    graph = csr_array(affinity)
    return (graph + graph.T) / 2
