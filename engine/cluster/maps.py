"""Where clusters and documents lie on a map, and how clusters join in a dendrogram."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.special import ndtr

from engine.arrays import Floats, Ints, pack, unpack
from engine.cluster.grouping import OUTSIDE

FORMAT = 1
GAP = 1.08  # times the sum of two radii, between the centres of neighbouring discs
PULL = 0.1  # of the way toward its most similar siblings, in each round
ROUNDS, WORK = 300, 3e7  # of packing; fewer where the pairs of discs would exceed that work


def families(parents: Ints) -> dict[int, list[int]]:
    """The children of each cluster that has any, and those of OUTSIDE."""
    children = defaultdict(list)
    for child, parent in enumerate(parents.tolist()):
        children[parent].append(child)
    return dict(children)


def _distances(centroids: csr_array) -> Floats:
    return np.maximum(1 - (centroids @ centroids.T).toarray().astype(float), 0)


def joins(centroids: csr_array) -> list[tuple[int, int, float]]:
    """Group-average joins by cosine distance; join i makes node `len(centroids) + i`."""
    if centroids.shape[0] < 2:
        return []
    distances = _distances(centroids)[np.triu_indices(centroids.shape[0], 1)]
    tree = linkage(distances, "average", optimal_ordering=centroids.shape[0] <= 200)
    return [(int(a), int(b), round(height, 4)) for a, b, height, _ in tree.tolist()]


def _packed(distances: Floats, radii: Floats) -> Floats:
    """Centres, as complex numbers: scaled classically (Torgerson 1952), then drawn into touch."""
    count = len(radii)
    centred = distances - distances.mean(0) - distances.mean(1)[:, None] + distances.mean()
    axes = np.linalg.eigh(centred)[1]
    spiral = np.exp(2.4j * np.arange(count))  # parts those that the scaling puts on one spot
    centres = axes[:, 0] + 1j * axes[:, min(1, count - 1)] + 0.02 * spiral
    centres *= np.sqrt(np.sum(radii**2))
    least = GAP * (radii[:, None] + radii)
    yielding = radii**2 / (radii[:, None] ** 2 + radii**2)  # the smaller disc gives way
    kinship = np.maximum(1 - distances, 0) ** 4 * (1 - np.eye(count)) + 1e-12
    kinship /= kinship.sum(axis=1, keepdims=True)
    rounds = int(np.clip(WORK / count**2, 20, ROUNDS))
    for left in range(rounds, 0, -1):
        if left > rounds // 4:
            centres = 0.99 * (centres + PULL * (kinship @ centres - centres))
        apart = centres[:, None] - centres
        lengths = np.maximum(np.abs(apart), 1e-9)
        centres += (apart / lengths * np.maximum(least - lengths, 0) * yielding).sum(axis=1)
    return centres - np.average(centres, weights=radii**2)


@dataclass(frozen=True)
class Map:
    """Each cluster is a disc inside its parent's, near similar ones. The whole has radius 1."""

    centres: Floats  # complex
    radii: Floats
    usual: Floats  # (clusters, 2): the mean closeness of a leaf's documents, and its deviation

    @classmethod
    def of(cls, centroids: csr_array, parents: Ints, leaves: Ints, closeness: Floats) -> "Map":
        count, placed = len(parents), leaves != OUTSIDE
        sizes, sums, squares = (
            np.bincount(leaves[placed], closeness[placed] ** power, count) for power in range(3)
        )
        mean = sums / np.maximum(sizes, 1)
        spread = np.sqrt(np.maximum(squares / np.maximum(sizes, 1) - mean**2, 1e-4))
        centres, radii = np.zeros(count + 1, complex), np.append(np.sqrt(sizes), 1)  # last: OUTSIDE
        for parent, children in sorted(families(parents).items(), reverse=True):
            centres[children] = _packed(_distances(centroids[children]), radii[children])
            radii[parent] = np.max(np.abs(centres[children]) + radii[children])
        for child, parent in enumerate(parents.tolist()):
            centres[child] += centres[parent]
        return cls(centres[:-1] / radii[-1], radii[:-1] / radii[-1], np.stack([mean, spread], 1))

    @classmethod
    def load(cls, data: bytes) -> "Map":
        return cls(**unpack(data, FORMAT))

    def dump(self) -> bytes:
        return pack(vars(self), FORMAT)

    def place(
        self, centroids: csr_array, vectors: csr_array, leaves: Ints, closeness: Floats
    ) -> Floats:
        """Typical documents lie in the middle, the rest toward the clusters that they resemble."""
        if not len(self.radii):
            return np.zeros(len(leaves), complex)
        own = np.maximum(leaves, 0)
        # What a document has of its own, against what its cluster has, projected on the plane.
        pulls = centroids.T @ self.centres
        pulls = pulls + 0.5 * np.abs(pulls).mean() * np.exp(2.4j * np.arange(len(pulls)) ** 2)
        heading = vectors @ pulls - closeness * (centroids @ pulls)[own]
        mean, spread = self.usual[own].T
        distance = 0.95 * self.radii[own] * np.sqrt(ndtr((mean - closeness) / spread))
        return self.centres[own] + distance * np.exp(1j * np.angle(heading))
