"""A document goes to the category whose distribution of codes is nearest by cross-entropy."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.classify.dense import check_size
from engine.classify.methods import Arrays, Thesaurus
from engine.classify.naive_bayes import log_shares
from engine.classify.targets import Targets
from engine.crew import Crew


@dataclass(frozen=True)
class Distributions:
    logs: Floats  # (codes, categories + 1): ln of each code's share, last in all the examples

    def _cross_entropies(self, vectors: csr_array) -> Floats:
        totals = vectors @ np.ones((vectors.shape[1], 1), np.float32)
        return -(vectors @ self.logs) / np.maximum(totals, np.finfo(np.float32).tiny)

    def scores(self, vectors: csr_array) -> Floats:
        """How much nearer each category is than the examples as a whole."""
        distances = self._cross_entropies(vectors)
        return distances[:, -1:] - distances[:, :-1]

    def published(self, vectors: csr_array) -> Floats:
        """2 to the power of minus the cross-entropy in bits, so that higher is nearer."""
        return np.exp(-self._cross_entropies(vectors)[:, :-1])

    def arrays(self) -> Arrays:
        return vars(self)


def learn(vectors: csr_array, targets: Targets, method: Thesaurus, crew: Crew) -> Distributions:
    check_size(vectors.shape[1], len(targets.categories))
    memberships = np.pad(targets.members().toarray(), ((0, 0), (0, 1)), constant_values=1)
    crew.progress(1)
    return Distributions(log_shares(vectors, memberships, method.smoothing))


def load(arrays: Arrays, method: Thesaurus) -> Distributions:
    return Distributions(arrays["logs"])
