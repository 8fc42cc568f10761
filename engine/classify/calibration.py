"""From scores to the probability that a document belongs, after Platt 1999."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from engine.arrays import Floats, Ints
from engine.classify.targets import UNKNOWN, YES

SHORTLIST = 16  # the most categories that one document can be filed in

# A Gaussian prior, so that a dozen examples give sensible confidences. Its slopes, one for each
# signal, are a cautious version of those that public sets arrive at; stiffness is 1 / variance.
USUAL_SLOPES = np.array([-1.5, 4.0, 4.0, 0.0, 0.0])
SLOPE_STIFFNESS = np.array([10.0, 0.5, 0.5, 0.5, 0.5])  # firm first: no evidence stays unlikely
OFFSET_STIFFNESS = 10.0


class Shortlist(NamedTuple):
    """Each document's highest scores in falling order, and their columns."""

    columns: Ints
    scores: Floats

    @classmethod
    def of(cls, scores: Floats, length: int = SHORTLIST) -> "Shortlist":
        columns = np.argsort(-scores, axis=1)[:, :length].copy()
        return cls(columns, np.take_along_axis(scores, columns, axis=1))


def _signals(shortlist: Shortlist, sizes: Ints) -> Floats:
    """(documents, shortlist, signals): the score, its lead over the best rival, and rarity."""
    columns, scores = shortlist
    rivals = np.repeat(scores[:, :1], scores.shape[1], axis=1)
    rivals[:, 0] = scores[:, 1] if scores.shape[1] > 1 else 0
    rarity = (np.log(sizes).mean() - np.log(sizes)).take(columns)
    return np.stack(
        [np.ones_like(scores), scores, scores - rivals, rarity, rarity * scores], axis=2
    )


@dataclass(frozen=True)
class Calibration:
    """One logistic curve that all categories share, and an offset for each."""

    sizes: Ints  # how many examples each category has
    slopes: Floats
    offsets: Floats

    @classmethod
    def fit(cls, shortlist: Shortlist, signs: Ints, sizes: Ints) -> "Calibration":
        """Fit to held-out scores; `signs` is (documents, categories)."""
        from scipy.optimize import minimize  # slow to import, and filing does without it

        signs = np.take_along_axis(signs, shortlist.columns, axis=1)
        known = signs != UNKNOWN
        signals, columns = _signals(shortlist, sizes)[known], shortlist.columns[known]
        belongs, split = signs[known] == YES, len(USUAL_SLOPES)
        prior = np.append(USUAL_SLOPES, np.zeros(len(sizes)))
        stiffness = np.append(SLOPE_STIFFNESS, np.full(len(sizes), OFFSET_STIFFNESS))

        def loss(values: Floats) -> tuple[float, Floats]:
            logits = signals @ values[:split] + values[split:].take(columns)
            errors, pull = expit(logits) - belongs, stiffness * (values - prior)
            misfit = np.logaddexp(0, logits).sum() - logits[belongs].sum()
            gradient = np.append(errors @ signals, np.bincount(columns, errors, len(sizes)))
            return misfit + pull @ (values - prior) / 2, gradient + pull

        values = minimize(loss, prior, jac=True, method="L-BFGS-B", tol=1e-6).x
        return cls(sizes, values[:split], values[split:])

    def confidences(self, shortlist: Shortlist) -> Floats:
        logits = (_signals(shortlist, self.sizes) * self.slopes).sum(axis=2)
        return expit(logits + self.offsets.take(shortlist.columns))
