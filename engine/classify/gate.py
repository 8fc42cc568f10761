"""Whether a document is like the examples at all.

Most methods must name some category, even for a soup recipe. The gate asks instead how near a
document's words are to those of the nearest category.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats
from engine.classify.linear import Linear
from engine.classify.methods import Arrays
from engine.classify.space import Space
from engine.classify.targets import Targets
from engine.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.recipe import Recipe
from engine.vectors.similarity import squared_lengths
from engine.vectors.weighting import weigh

WORDS = Recipe(features="words")
FLOOR_SHARE = 0.25  # of a typical member's nearness
LEAST_FLOOR = 0.01


def _nearness_of_members(vectors: csr_array, members: csr_array, sums: csr_array) -> Floats:
    """Each member's product with its category's unit centroid, taken without the member itself."""
    rows, columns = members.nonzero()
    own, whole = squared_lengths(vectors).take(rows), squared_lengths(sums).take(columns)
    products = np.zeros(len(rows))
    for column in np.unique(columns):
        inside = columns == column
        products[inside] = vectors[rows[inside]] @ sums[[column]].toarray()[0]
    return (products - own) / np.sqrt(np.maximum(whole - 2 * products + own, 1e-4))


@dataclass(frozen=True)
class Gate:
    name: ClassVar = "gate"

    space: Space
    centroids: Linear
    floor: float

    @classmethod
    def learn(cls, documents: Sequence[Tokens], targets: Targets) -> "Gate":
        space, vectors = Space.learn(documents, Crew(), WORDS)
        members = targets.members()
        sums = members.T.tocsr() @ vectors
        typical = float(np.median(_nearness_of_members(vectors, members, sums)))
        centroids = Linear.of(weigh(sums, "nnc").T.tocsr())
        return cls(space, centroids, max(FLOOR_SHARE * typical, LEAST_FLOOR))

    def admits(self, documents: Sequence[Tokens]) -> Bools:
        return self.centroids.scores(self.space.vectors(documents)).max(axis=1) >= self.floor

    def arrays(self) -> Arrays:
        return {**self.space.arrays(), **self.centroids.arrays(), "floor": self.floor}

    @classmethod
    def load(cls, arrays: Arrays) -> "Gate":
        return cls(Space.load(arrays, WORDS), Linear.load(arrays), float(arrays["floor"]))
