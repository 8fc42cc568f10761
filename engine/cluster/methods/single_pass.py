"""Single pass: a document joins the nearest centroid if that is near enough, or starts its own."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.cluster.geometry import directions, features, pairwise
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import SinglePass
from engine.cluster.methods.bisecting import exactly
from engine.vectors.similarity import similarities

TRIES = 12  # halvings of the range in which the threshold for a count lies


def group(points: Points, count: int, method: SinglePass) -> Grouping:
    products = pairwise(features(points), "inner-product")
    if not count:
        return Grouping(one_pass(products, method.measure, method.threshold))
    low, high = 0.0, float(products.max()) if method.measure == "inner-product" else 1.0
    labels: Ints = np.arange(len(products))
    for _ in range(TRIES):
        middle = (low + high) / 2
        found = one_pass(products, method.measure, middle)
        if found.max() + 1 < count:
            low = middle
        else:
            high, labels = middle, found
        if labels.max() + 1 == count:
            break
    return Grouping(exactly(directions(points), labels, count))


def one_pass(products: Floats, measure: str, threshold: float) -> Ints:
    """The documents' inner products give those with a centroid, so none is ever built."""
    size, count = len(products), 1
    labels, sizes, squares = np.zeros(size, int), np.zeros(size), np.zeros(size)
    sizes[0], squares[0] = 1, products[0, 0]
    for at in range(1, size):
        totals, own = np.bincount(labels[:at], products[at, :at], count + 1), products[at, at]
        held = sizes[:count]
        scores = similarities(
            totals[None, :count] / held, np.array([own]), squares[:count] / held**2, measure
        )[0]
        best = int(scores.argmax()) if scores.max() >= threshold else count
        labels[at], count = best, max(count, best + 1)
        sizes[best] += 1
        squares[best] = max(squares[best] + 2 * totals[best] + own, 0)
    return labels
