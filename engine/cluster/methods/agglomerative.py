"""Agglomerative clustering: the two nearest clusters are joined, again and again."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from engine.arrays import Floats, Ints
from engine.cluster.geometry import directions, features, pairwise, renumbered
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import relocate
from engine.cluster.methods import Agglomerative
from engine.cluster.methods.levels import beneath

ROUNDING = 1e-6  # of float32, so that a similarity equal to the threshold reaches it


def group(points: Points, count: int, method: Agglomerative) -> Grouping:
    similarity = pairwise(features(points), method.measure)
    top = joined(similarity, method.linkage, count, method.threshold)
    if method.relocate:
        top = relocate(directions(points), top)
    return hierarchy(similarity, method.linkage, top)


def hierarchy(similarity: Floats, rule: str, top: Ints) -> Grouping:
    """A cluster's documents, joined by themselves, give its branch of the dendrogram again."""
    return beneath(top, lambda places, n: joined(similarity[np.ix_(places, places)], rule, n))


def joined(similarity: Floats, rule: str, count: int, threshold: float = 0) -> Ints:
    """`count` clusters, or if that is 0, those left when no two are as similar as `threshold`."""
    pairs, size = squareform(similarity, checks=False).astype(np.float64), len(similarity)
    if rule == "ward":  # from 1 / (1 + d) to the distance, and back
        np.reciprocal(pairs, out=pairs)
        merges = linkage(np.subtract(pairs, 1, out=pairs), rule)
        levels = 1 / (1 + merges[:, 2])
    else:  # turning the scale round keeps every minimum, maximum and mean in its place
        highest = pairs.max()
        merges = linkage(np.subtract(highest, pairs, out=pairs), rule)
        levels = highest - merges[:, 2]
    made = size - count if count else np.count_nonzero(levels >= threshold - ROUNDING)
    # scipy's own cuts miss the count where heights are equal, or take quadratic time.
    edges = (merges[:made, :2].astype(int).ravel(), np.arange(size, size + made).repeat(2))
    forest = csr_array((np.ones(2 * made), edges), (size + made, size + made))
    return renumbered(connected_components(forest, directed=False)[1][:size])
