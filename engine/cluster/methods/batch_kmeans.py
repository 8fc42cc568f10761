"""k-means on cosine, as Galpi does it and as the textbook does. Dhillon and Modha 2001."""

import numpy as np

from engine.arrays import Ints
from engine.cluster.geometry import Rows, array, directions, fitness, nearest, sums, unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import Kmeans

ROUNDS = 100


def group(points: Points, count: int, method: Kmeans) -> Grouping:
    rows = directions(points)
    if not method.plain:
        return Grouping(kmeans(rows, count, starts=method.starts))
    typical = np.argsort(-(rows @ rows.sum(axis=0)), kind="stable")[: method.starts]
    found = (lloyd(rows, _farthest(rows, first, count)) for first in typical)
    return Grouping(max(found, key=lambda labels: fitness(rows, labels)))


def _farthest(rows: Rows, first: int, count: int) -> list[int]:
    """Seeds, each the row least like those before it."""
    seeds, closest = [first], np.full(rows.shape[0], -np.inf)
    while len(seeds) < count:
        closest = np.maximum(closest, rows @ array(rows[seeds[-1:]])[0])
        closest[seeds[-1]] = np.inf
        seeds.append(int(closest.argmin()))
    return seeds


def lloyd(rows: Rows, seeds: list[int]) -> Ints:
    """Assign all rows, then move all centres, until nothing changes."""
    labels = nearest(rows @ array(rows[seeds]).T)
    for _ in range(ROUNDS):
        before, labels = labels, nearest(rows @ array(unit(sums(rows, labels))).T)
        if np.array_equal(before, labels):
            break
    return labels
