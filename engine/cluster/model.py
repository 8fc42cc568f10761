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
from engine.cluster.space import Space
from engine.vectors.vocabulary import Vocabulary

VERSION = 1


class Assigned(NamedTuple):
    leaves: Ints
    closeness: Floats
    vectors: csr_array


@dataclass(frozen=True)
class Model:
    space: Space
    parents: Ints
    centroids: csr_array  # a unit row for each cluster, parents too

    @cached_property
    def _by_term(self) -> csr_array:
        return self.centroids.T.tocsr()

    def assign(self, items: Sequence[Item]) -> Assigned:
        vectors = self.space.vectors([item.tokens for item in items])
        if not len(self.parents):
            return Assigned(np.full(len(items), OUTSIDE), np.zeros(len(items), np.float32), vectors)
        cosines = (vectors @ self._by_term).toarray()
        cosines[:, self.parents[self.parents >= 0]] = 0
        closeness = cosines.max(axis=1)
        return Assigned(
            np.where(closeness > 0, cosines.argmax(axis=1), OUTSIDE), closeness, vectors
        )

    def dump(self) -> bytes:
        known, rows = self.space.vocabulary, self.centroids
        space = {"hashes": known.hashes, "df": known.df, "documents": known.documents}
        centroids = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
        rest = {"weighting": self.space.weighting, "parents": self.parents}
        return pack({**space, **centroids, **rest}, VERSION)

    @classmethod
    def load(cls, data: bytes) -> "Model":
        stored = unpack(data, VERSION)
        known = Vocabulary(stored["hashes"], stored["df"], documents=int(stored["documents"]))
        shape = len(stored["parents"]), len(known) or 1
        centroids = csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
        return cls(Space(known, str(stored["weighting"])), stored["parents"], centroids)
