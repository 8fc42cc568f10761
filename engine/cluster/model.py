"""What is kept of a clustering, to place the documents that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, pack, unpack
from engine.cluster.grouping import OUTSIDE
from engine.cluster.items import Item
from engine.cluster.rows import heaviest, likeness_to_others
from engine.cluster.space import Space, members, unit
from engine.cluster.tree import is_leaf, lineage
from engine.vectors.vocabulary import Vocabulary

VERSION = 1
CENTROID_TERMS = 1000  # the heaviest are kept, so that a model is quick to load
# A stranger is less than half as close to any leaf as the loosest hundredth of the members are to
# theirs. The cap is for tight clusterings, where that would ask too much of a newcomer.
LOOSEST, STRANGER_SHARE, HIGHEST_FLOOR = 0.01, 0.5, 0.05


class Assigned(NamedTuple):
    leaves: Ints
    closeness: Floats
    vectors: csr_array


@dataclass(frozen=True)
class Model:
    space: Space
    parents: Ints
    centroids: csr_array  # a unit row for each cluster, parents too
    floor: float  # the cosine that a document must exceed, with its unknown words counted

    @classmethod
    def of(cls, space: Space, vectors: csr_array, parents: Ints, leaves: Ints) -> "Model":
        vectors, leaves = vectors[leaves != OUTSIDE], leaves[leaves != OUTSIDE]
        totals = lineage(parents) @ members(leaves, len(parents)) @ vectors
        likeness = likeness_to_others(vectors, leaves)[np.bincount(leaves)[leaves] > 1]
        floor = STRANGER_SHARE * np.quantile(likeness, LOOSEST) if len(likeness) else HIGHEST_FLOOR
        centroids = unit(heaviest(totals, CENTROID_TERMS))
        return cls(space, parents, centroids, float(np.clip(floor, 0, HIGHEST_FLOOR)))

    @cached_property
    def _leaves(self) -> tuple[Ints, csr_array]:
        """Their numbers, and their centroids as columns."""
        numbers = np.flatnonzero(is_leaf(self.parents))
        return numbers, self.centroids[numbers].T.tocsr()

    def assign(self, items: Sequence[Item]) -> Assigned:
        """Each item's nearest leaf, or OUTSIDE for a stranger."""
        vectors, known = self.space.vectors([item.tokens for item in items])
        numbers, columns = self._leaves
        if not len(numbers):
            return Assigned(np.full(len(items), OUTSIDE), np.zeros(len(items), np.float32), vectors)
        cosines = (vectors @ columns).toarray()
        closeness = cosines.max(axis=1)
        belongs = closeness * known > self.floor
        leaves = np.where(belongs, numbers[cosines.argmax(axis=1)], OUTSIDE)
        return Assigned(leaves, closeness * belongs, vectors)

    def dump(self) -> bytes:
        known, rows = self.space.vocabulary, self.centroids
        arrays = {"hashes": known.hashes, "df": known.df, "parents": self.parents}
        centroids = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
        numbers = {"documents": known.documents, "floor": self.floor}
        return pack({**arrays, **centroids, **numbers, "weighting": self.space.weighting}, VERSION)

    @classmethod
    def load(cls, data: bytes) -> "Model":
        stored = unpack(data, VERSION)
        known = Vocabulary(stored["hashes"], stored["df"], documents=int(stored["documents"]))
        shape = len(stored["parents"]), len(known) or 1
        centroids = csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
        space = Space(known, str(stored["weighting"]))
        return cls(space, stored["parents"], centroids, float(stored["floor"]))
