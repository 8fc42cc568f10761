"""Whether a document is in the field of a few categories, judged by the rest of the corpus.

Examples of two or three categories cannot show which of their words belong to all news. The main
themes of the unlabelled documents can, and a story far from every category there is not filed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Ints
from engine.classify.methods import Arrays
from engine.classify.space import USUAL, Space
from engine.classify.targets import Targets
from engine.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.selection import best
from engine.vectors.similarity import unit

MOST_CATEGORIES, LEAST_MEMBERS = 5, 10
LEAST_UNLABELLED, MOST_UNLABELLED = 300, 3000
THEMES, MOST_FEATURES = 32, 30_000
GIVEN_UP = 0.1  # the share of members below the floor; most of them were not filed anyway
LEAST_OUTSIDE = 0.2  # with fewer of the unlabelled below it, the categories cover the corpus


def _directions(vectors: csr_array, features: Ints, axes: Floats) -> Floats:
    return unit(vectors[:, features] @ axes)


@dataclass(frozen=True)
class Field:
    name: ClassVar = "field"

    space: Space
    features: Ints
    axes: Floats  # (features, themes)
    centre: Floats
    centroids: Floats  # (categories, themes)
    floor: float

    @classmethod
    def learn(
        cls, documents: Sequence[Tokens], targets: Targets, unlabelled: Sequence[Tokens]
    ) -> "Field | None":
        """None where it is not needed, or there is too little to learn it from."""
        sizes = targets.sizes()
        is_few = len(sizes) <= MOST_CATEGORIES and sizes.min() >= LEAST_MEMBERS
        if not is_few or len(unlabelled) < LEAST_UNLABELLED:
            return None
        from sklearn.utils.extmath import randomized_svd

        others = unlabelled[:: -(-len(unlabelled) // MOST_UNLABELLED)]
        space, vectors = Space.learn([*documents, *others], Crew())
        background = vectors[len(documents) :]
        features = best(background.sum(axis=0), MOST_FEATURES)
        axes = randomized_svd(background[:, features], THEMES, n_iter=3, random_state=0)[2].T
        axes = np.ascontiguousarray(axes.astype(np.float16), np.float32)  # as they will be stored
        directions = _directions(vectors, features, axes)
        centre = directions.mean(axis=0)
        places, outer = np.split(unit(directions - centre), [len(documents)])

        rows, columns = targets.members().nonzero()
        sums = targets.members().T @ places
        nearness = np.sum(unit(sums[columns] - places[rows]) * places[rows], axis=1)
        floor = float(np.quantile(nearness, GIVEN_UP))
        if np.mean((outer @ unit(sums).T).max(axis=1) < floor) < LEAST_OUTSIDE:
            return None
        return cls(space, features, axes, centre, unit(sums), floor)

    def admits(self, documents: Sequence[Tokens]) -> Bools:
        directions = _directions(self.space.vectors(documents), self.features, self.axes)
        return (unit(directions - self.centre) @ self.centroids.T).max(axis=1) >= self.floor

    def arrays(self) -> Arrays:
        own = {name: values for name, values in vars(self).items() if name != "space"}
        return {**self.space.arrays(), **own, "axes": self.axes.astype(np.float16)}

    @classmethod
    def load(cls, arrays: Arrays) -> "Field":
        space, axes = Space.load(arrays, USUAL), arrays["axes"].astype(np.float32)
        rest = (arrays["centre"], arrays["centroids"], float(arrays["floor"]))
        return cls(space, arrays["features"], axes, *rest)
