"""The default method."""

from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans


def choose_count(points: Points) -> int:
    return max(round(len(points.documents) ** (1 / 3)), 1)


def discover(points: Points, count: int | None) -> Grouping:
    return Grouping(kmeans(points.vectors, count or choose_count(points), starts=3))
