"""Bisecting k-means. Steinbach, Karypis and Kumar 2000."""

import heapq
from itertools import count as tickets

import numpy as np

from engine.arrays import Ints
from engine.cluster.geometry import Rows, directions, fitness, renumbered, sums
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import Bisecting
from engine.cluster.methods.levels import beneath

MERGING_STARTS = 10  # there are few clusters to merge, so starts are cheap


def group(points: Points, count: int, method: Bisecting) -> Grouping:
    rows = directions(points)

    def divide(places: Ints, parts: int, limit: int = 1) -> Ints:
        return split(rows[places], np.zeros(len(places), int), parts, method, limit)

    everything = np.arange(rows.shape[0])
    return beneath(divide(everything, count or len(everything), method.size_limit or 1), divide)


def split(rows: Rows, labels: Ints, count: int, method: Bisecting, limit: int = 1) -> Ints:
    """Halve clusters until there are `count`, or none is larger than `limit`."""
    labels, found, ticket = labels.copy(), int(labels.max()) + 1, tickets()
    waiting: list[tuple[float, int, Ints, Ints]] = []

    def consider(places: Ints) -> None:
        if len(places) > limit and found < count:
            own = rows[places]
            halves = kmeans(own, 2, starts=method.starts)
            gain = fitness(own, halves) - fitness(own, np.zeros_like(halves))
            urgency = gain if method.split == "best" else len(places)
            heapq.heappush(waiting, (-urgency, next(ticket), places, halves))

    for cluster in range(found):
        consider(np.flatnonzero(labels == cluster))
    while waiting and found < count:
        *_, places, halves = heapq.heappop(waiting)
        labels[places[halves == 1]] = found
        found += 1
        consider(places[halves == 0])
        consider(places[halves == 1])
    return labels


def exactly(rows: Rows, labels: Ints, count: int) -> Ints:
    """`count` clusters from a method's own: whole ones are merged by k-means, or else halved."""
    labels = renumbered(labels)
    if labels.max() < count:
        return split(rows, labels, count, Bisecting())
    return kmeans(sums(rows, labels), count, starts=MERGING_STARTS)[labels]
