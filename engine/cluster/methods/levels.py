"""A few levels to browse beneath the clusters of a hierarchical method."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Ints
from engine.cluster.grouping import OUTSIDE, Grouping

DEPTH = 2  # levels beneath the top
BRANCHES = 5  # the most subclusters of one cluster
USUAL_SIZE = 15  # a cluster gets a subcluster for so many documents


def beneath(top: Ints, divide: Callable[[Ints, int], Ints]) -> Grouping:
    """`divide(places, count)` labels the documents at those places from 0 to `count` - 1."""
    labels, parents = top.astype(np.int64), [OUTSIDE] * (int(top.max()) + 1)
    first = 0
    for _ in range(DEPTH):
        level, first = range(first, len(parents)), len(parents)
        for cluster in level:
            places = np.flatnonzero(labels == cluster)
            if (count := min(BRANCHES, len(places) // USUAL_SIZE)) > 1:
                labels[places] = len(parents) + divide(places, count)
                parents += [cluster] * count
    return Grouping(labels, np.array(parents))
