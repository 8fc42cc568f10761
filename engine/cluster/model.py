"""What is kept of a clustering, to place the documents that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, pack, unpack
from engine.cluster.grouping import OUTSIDE
from engine.cluster.items import Item
from engine.cluster.rows import heaviest, likeness_to_others, products_with_own
from engine.cluster.sense import Sense
from engine.cluster.space import Space, members, unit
from engine.cluster.tree import is_leaf, lineage
from engine.vectors.vocabulary import Vocabulary

FORMAT = 1
CENTROID_TERMS = 1000  # the heaviest are kept, so that a model is quick to load
# A stranger is less than half as close to any leaf as the loosest hundredth of the members are to
# theirs. The cap is for tight clusterings, where that would ask too much of a newcomer.
LOOSEST, STRANGER_SHARE, HIGHEST_FLOOR = 0.01, 0.5, 0.05
SENSE_FLOOR = 0.2  # unrelated meanings have cosines within about 0.1 of 0


class Assigned(NamedTuple):
    leaves: Ints
    closeness: Floats
    vectors: csr_array


@dataclass(frozen=True)
class Model:
    """By words or by meaning. The `second`, of the other kind, places what the first cannot."""

    space: Space | Sense
    parents: Ints
    centroids: csr_array  # a unit row for each cluster, parents too
    floor: float  # the cosine that a document must exceed, with its unknown words counted
    second: "Model | None" = None

    @classmethod
    def of(cls, space: Space | Sense, vectors: csr_array, parents: Ints, leaves: Ints) -> "Model":
        vectors, leaves = vectors[leaves != OUTSIDE], leaves[leaves != OUTSIDE]
        totals = lineage(parents) @ members(leaves, len(parents)) @ vectors
        if isinstance(space, Sense):
            return cls(space, parents, unit(totals), SENSE_FLOOR)
        likeness = likeness_to_others(vectors, leaves)[np.bincount(leaves)[leaves] > 1]
        floor = STRANGER_SHARE * np.quantile(likeness, LOOSEST) if len(likeness) else HIGHEST_FLOOR
        centroids = unit(heaviest(totals, CENTROID_TERMS))
        return cls(space, parents, centroids, float(np.clip(floor, 0, HIGHEST_FLOOR)))

    @property
    def is_by_meaning(self) -> bool:
        return isinstance(self.space, Sense)

    @property
    def encoder(self) -> str:
        """The name of the model whose vectors it can read, if any."""
        if isinstance(self.space, Sense):
            return self.space.encoder
        return self.second.encoder if self.second else ""

    @cached_property
    def _leaves(self) -> tuple[Ints, csr_array]:
        """Their numbers, and their centroids as columns."""
        numbers = np.flatnonzero(is_leaf(self.parents))
        return numbers, self.centroids[numbers].T.tocsr()

    def assign(self, items: Sequence[Item]) -> Assigned:
        """Each item's nearest leaf, or OUTSIDE for a stranger."""
        found = self._nearest(items)
        if self.second and (rows := [at for at, one in enumerate(items) if self._defers(one)]):
            found.leaves[rows] = self.second._nearest([items[at] for at in rows]).leaves
            closeness = products_with_own(found.vectors[rows], self.centroids, found.leaves[rows])
            found.closeness[rows] = closeness
        return found

    def _defers(self, item: Item) -> bool:
        if self.second and isinstance(sense := self.second.space, Sense):
            return bool(item.vector) and item.tokens.language != sense.language
        return not item.vector

    def _nearest(self, items: Sequence[Item]) -> Assigned:
        known: Floats | float
        if isinstance(self.space, Sense):
            vectors, known = self.space.vectors(items), 1
        else:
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
        space, rows = self.space, self.centroids
        arrays: dict[str, Any] = {"parents": self.parents, "floor": self.floor}
        arrays |= {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
        if isinstance(space, Sense):
            arrays |= vars(space)
        else:
            arrays |= {**space.vocabulary.arrays(), "weighting": space.weighting}
        if self.second:
            arrays["second"] = np.frombuffer(self.second.dump(), np.uint8)
        return pack(arrays, FORMAT)

    @classmethod
    def load(cls, data: bytes) -> "Model":
        stored = unpack(data, FORMAT)
        space: Space | Sense
        if "origin" in stored:
            space = Sense(str(stored["encoder"]), str(stored["language"]), stored["origin"])
            width = len(space.origin)
        else:
            known = Vocabulary.load(stored)
            space, width = Space(known, str(stored["weighting"])), len(known) or 1
        shape = len(stored["parents"]), width
        centroids = csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
        second = cls.load(stored["second"].tobytes()) if "second" in stored else None
        return cls(space, stored["parents"], centroids, float(stored["floor"]), second)
