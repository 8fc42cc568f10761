"""Scorers with a weight for every feature and category, and a bias."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logsumexp

from engine.arrays import Floats
from engine.classify.examples import CannotTrain
from engine.classify.methods import Arrays
from engine.speech import gettext

MOST_WEIGHTS = 50_000_000  # a learner holds a few such arrays at once
NEVER = -30.0  # the log odds of a category without members


def check_size(features: int, columns: int) -> None:
    if features * columns > MOST_WEIGHTS:
        message = gettext("This model would be too large: set a feature count of %s or less.")
        raise CannotTrain(message % (MOST_WEIGHTS // columns))


def log_odds(logits: Floats) -> Floats:
    """Of each column against all the others, under a softmax. Unlike it, they never saturate."""
    rows, best = np.arange(len(logits)), logits.argmax(axis=1)
    others = logits.astype(float)
    others[rows, best] = -np.inf
    shares = logits - logsumexp(logits.astype(float), axis=1, keepdims=True)
    odds = shares - np.log1p(-np.minimum(np.exp(shares), 0.5))  # only the best can pass a half
    odds[rows, best] = logits[rows, best] - logsumexp(others, axis=1)
    return odds.astype(np.float32)


@dataclass(frozen=True)
class Dense:
    weights: Floats  # (features, categories)
    biases: Floats
    link: str = "identity"  # or "logistic", or "softmax"

    @classmethod
    def of(cls, weights: Floats, biases: Floats | None = None, link: str = "identity") -> "Dense":
        biases = np.zeros(weights.shape[1]) if biases is None else biases
        if not np.all(np.abs(weights) < 1e12):
            raise CannotTrain(
                gettext("Training ran away: lower the rate, or use a weighting that ends in c.")
            )
        return cls(np.ascontiguousarray(weights, np.float32), biases.astype(np.float32), link)

    def scores(self, vectors: csr_array) -> Floats:
        sums = vectors @ self.weights + self.biases
        return log_odds(sums) if self.link == "softmax" else sums

    def published(self, vectors: csr_array) -> Floats:
        scores = self.scores(vectors)
        return scores if self.link == "identity" else expit(scores.astype(float))

    def arrays(self) -> Arrays:
        return vars(self)

    @classmethod
    def load(cls, arrays: Arrays) -> "Dense":
        return cls(arrays["weights"], arrays["biases"], str(arrays["link"]))
