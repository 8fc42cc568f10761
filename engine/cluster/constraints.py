"""People's word that documents belong together or apart, honoured whatever the method.

Documents that belong together go to the method as one point, and those that belong apart are
parted afterwards. So where the two contradict each other, together wins.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from engine.arrays import Bools, Ints
from engine.cluster.grouping import OUTSIDE
from engine.cluster.rows import heaviest
from engine.cluster.space import members, unit
from engine.cluster.tree import tops

Pairs = Sequence[tuple[int, int]]

ALIKE, MOST_FOLLOWERS = 0.3, 20  # the cosine from which a document follows a linked one
FAIR_HOME = 0.5  # of a document's closeness to the leaf that it must go from


def joined(vectors: csr_array, together: Pairs) -> tuple[Ints, csr_array]:
    """Each row's point, and the points' vectors. Rows like a linked one lean toward its point."""
    size = vectors.shape[0]
    if not together:
        return np.arange(size), vectors
    pairs = csr_array((np.ones(len(together)), tuple(np.transpose(together))), (size, size))
    count, points = connected_components(pairs, directed=False)
    linked = np.flatnonzero(np.bincount(points)[points] > 1)
    merged = unit(members(points, count) @ vectors)
    pulls = heaviest(vectors[linked] @ merged.T, MOST_FOLLOWERS)
    pulls.data *= pulls.data >= ALIKE
    return points, unit(merged + pulls.T.tocsr() @ merged[points[linked]])


class Placing:
    """Labels and parents that can still be changed. With `is_fixed`, no cluster is added."""

    def __init__(self, vectors: csr_array, labels: Ints, parents: Ints, is_fixed: bool) -> None:
        self.vectors, self.labels, self.parents = vectors, labels.copy(), parents
        self.is_fixed = is_fixed

    def _centroids(self) -> csr_array:
        return unit(members(self.labels, len(self.parents)) @ self.vectors)

    def _home(self, point: int, barred: Bools, least: float) -> int:
        """The nearest leaf that is not barred, or a new cluster if it is no nearer than `least`."""
        cosines = self._centroids() @ self.vectors[[point]].toarray()[0]
        allowed = np.flatnonzero(~barred & np.isin(np.arange(len(barred)), self.labels))
        if len(allowed) and (self.is_fixed or cosines[allowed].max() > least):
            return int(allowed[cosines[allowed].argmax()])
        if self.is_fixed and (self.labels != OUTSIDE).any():
            return int(self.labels[point])
        self.parents = np.append(self.parents, OUTSIDE)
        return len(self.parents) - 1

    def admit(self, points: Ints) -> None:
        """Find a place for those of the points that were left out."""
        for point in points[self.labels[points] == OUTSIDE]:
            self.labels[point] = self._home(point, np.zeros(len(self.parents), bool), ALIKE)

    def part(self, apart: Pairs) -> None:
        """Of two rivals in a top-level cluster the less typical goes, with those like it."""
        rivals = defaultdict(list)
        for one, other in apart:
            if one != other and OUTSIDE not in self.labels[[one, other]]:
                rivals[one].append(other)
                rivals[other].append(one)
        if not rivals:
            return
        centroids, linked = self._centroids(), np.array(sorted(rivals))
        closeness = (self.vectors[linked] * centroids[self.labels[linked]]).sum(axis=1)
        for at in np.argsort(closeness, kind="stable"):
            point, top = linked[at], tops(self.parents)
            barred, old = np.isin(top, top[self.labels[rivals[point]]]), self.labels[point]
            if barred[old]:
                home = self._home(point, barred, FAIR_HOME * closeness[at])
                mates = np.setdiff1d(np.flatnonzero(self.labels == old), linked)
                self.labels[[point, *self._followers(point, rivals[point], mates)]] = home

    def _followers(self, point: int, rivals: list[int], mates: Ints) -> Ints:
        """The mates that are more like the point than like its rivals, or the average mate."""
        rows = self.vectors[mates]
        cosines = (rows @ self.vectors[[point, *rivals]].T).toarray()
        usual = (rows @ rows.sum(axis=0) - 1) / max(len(mates) - 1, 1)
        others = np.maximum(cosines[:, 1:].max(axis=1), np.maximum(usual, ALIKE))
        return mates[cosines[:, 0] > others]
