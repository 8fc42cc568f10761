"""k nearest neighbours: the most similar examples vote. Yang 1999."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.classify.linear import Linear
from engine.classify.methods import Arrays, Knn
from engine.classify.parts import load_matrix, matrix_arrays
from engine.classify.targets import Targets
from engine.crew import Crew
from engine.vectors.similarity import similarities, squared_lengths

MOST_CELLS = 2_000_000  # similarities held at once


@dataclass(frozen=True)
class Likeness:
    """Scores a document by its similarity to each of some vectors."""

    measure: str
    references: csr_array  # (features, references)

    @cached_property
    def _lengths(self) -> Floats:
        return np.ones(self.references.shape[0], np.float32) @ self.references.power(2)

    def scores(self, vectors: csr_array) -> Floats:
        products = Linear(self.references).scores(vectors)
        return similarities(products, squared_lengths(vectors), self._lengths, self.measure)

    published = scores

    def arrays(self) -> Arrays:
        return matrix_arrays("references", self.references)

    @classmethod
    def load(cls, arrays: Arrays, measure: str) -> "Likeness":
        return cls(measure, load_matrix("references", arrays))


@dataclass(frozen=True)
class Neighbours:
    knn: Knn
    examples: Likeness
    members: csr_array  # (examples, categories)

    def scores(self, vectors: csr_array) -> Floats:
        step = max(MOST_CELLS // self.members.shape[0], 1)
        starts = range(0, max(vectors.shape[0], 1), step)
        return np.concatenate([self._votes(vectors[at : at + step]) for at in starts])

    published = scores

    def _votes(self, vectors: csr_array) -> Floats:
        alike = self.examples.scores(vectors)
        k = min(self.knn.k, alike.shape[1])
        nearest = np.argpartition(-alike, k - 1, axis=1)[:, :k]
        votes = np.take_along_axis(alike, nearest, axis=1)
        if self.knn.voting == "majority":  # an example with nothing in common is no neighbour
            votes = (votes > 0) / np.float32(k)
        ballots = (votes.ravel(), nearest.ravel(), np.arange(len(alike) + 1) * k)
        return (csr_array(ballots, alike.shape) @ self.members).toarray()

    def arrays(self) -> Arrays:
        return {**self.examples.arrays(), **matrix_arrays("members", self.members)}


def learn(vectors: csr_array, targets: Targets, knn: Knn, crew: Crew) -> Neighbours:
    judged = targets.judged()
    examples = Likeness(knn.measure, vectors[judged].T.tocsr())
    crew.progress(1)
    return Neighbours(knn, examples, targets.members()[judged])


def load(arrays: Arrays, knn: Knn) -> Neighbours:
    return Neighbours(knn, Likeness.load(arrays, knn.measure), load_matrix("members", arrays))
