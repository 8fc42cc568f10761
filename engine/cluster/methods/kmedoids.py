"""k-medoids by PAM's swaps, each made as soon as it helps. Schubert and Rousseeuw 2021."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.cluster.geometry import features, pairwise
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import Kmedoids

PASSES = 20
NO_GAIN = 1e-6  # within the rounding of float32


def group(points: Points, count: int, method: Kmedoids) -> Grouping:
    if count == 1:
        return Grouping(np.zeros(len(points.documents), int))
    similarity = pairwise(features(points), method.measure)
    chosen = medoids(similarity, count)
    labels = similarity[chosen].argmax(axis=0)
    labels[chosen] = np.arange(count)
    return Grouping(labels)


def medoids(similarity: Floats, count: int) -> Ints:
    """Two or more, so that no swap raises the sum of each document's similarity to its nearest."""
    size = len(similarity)
    order = np.random.default_rng(0).permutation(size)
    chosen = order[:count].copy()
    nearest, first, second = np.empty(size, int), np.empty(size), np.empty(size)

    def rank(places: Ints) -> None:
        found = similarity[np.ix_(places, chosen)]
        nearest[places] = found.argmax(axis=1)
        second[places], first[places] = np.partition(found, -2, axis=1)[:, -2:].T

    rank(order)
    for _ in range(PASSES):
        before = chosen.copy()
        for candidate in order:
            row = similarity[candidate]
            beside = np.maximum(row, first)  # if the document's medoid stays
            losses = np.bincount(nearest, beside - np.maximum(row, second), count)
            leaving = losses.argmin()
            if (beside - first).sum() - losses[leaving] > NO_GAIN:
                is_touched = (similarity[chosen[leaving]] >= second) | (row > second)
                chosen[leaving] = candidate
                rank(np.flatnonzero(is_touched))
        if np.array_equal(before, chosen):
            break
    return chosen
