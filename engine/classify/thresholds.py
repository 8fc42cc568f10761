"""How sure the model must be before it files, and when nothing fits."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classify.calibration import Shortlist
from engine.classify.targets import NO, YES

USUAL_F1 = 0.7  # assumed of a category until its own examples outweigh the assumption
USUAL_WEIGHT = 10  # in examples

# A small category's few hits make up much of macro-F1, and its misses little of micro-F1, so its
# threshold falls with this power of its size. On Reuters, micro-F1 holds up to 0.75.
LENIENCE = 2 / 3

# On public sets, held-out F1 begins to fall once the floor passes this share of the typical fit.
FLOOR_SHARE = 0.3
FEW_CATEGORIES, FEW_FLOOR_SHARE = 2, 0.5  # so few cannot tell their own words from everyday ones
LEAST_FLOOR = 0.05  # about what one chance word in common scores


def _fits(scores: Floats, single_label: bool) -> Floats:
    """How well each document fits the best category on its shortlist.

    Among a few exclusive categories, everyday words raise every score; that rise is taken off.
    """
    if not single_label or scores.shape[1] == 1:
        return scores[:, 0]
    return scores[:, 0] - np.maximum(scores[:, 1:].mean(axis=1), 0)


@dataclass(frozen=True)
class Thresholds:
    limits: Floats  # the least confidence for each category
    floor: float  # a document that fits less well is filed nowhere
    single_label: bool

    @classmethod
    def fit(
        cls,
        shortlist: Shortlist,
        confidences: Floats,
        signs: Ints,
        sizes: Ints,
        single_label: bool,
    ) -> "Thresholds":
        """Fit to held-out examples; `signs` is (documents, categories).

        A filing raises the expected F1 when its probability exceeds half of that F1.
        """
        members = np.sum(signs == YES, axis=0)
        signs = np.take_along_axis(signs, shortlist.columns, axis=1)
        usual = cls(np.full(len(sizes), USUAL_F1 / 2), 0, single_label)
        filed = usual.eligible(shortlist, confidences) & (confidences >= USUAL_F1 / 2)
        hits, misses = (
            np.bincount(shortlist.columns[filed & (signs == sign)], minlength=len(sizes))
            for sign in (YES, NO)
        )
        f1 = (2 * hits + USUAL_WEIGHT * USUAL_F1) / (hits + misses + members + USUAL_WEIGHT)
        limits = f1 / 2 * np.minimum(sizes / sizes.mean(), 1) ** LENIENCE

        fits = _fits(shortlist.scores, single_label)[signs[:, 0] == YES]
        typical = float(np.median(fits)) if len(fits) else 0
        share = FEW_FLOOR_SHARE if len(sizes) <= FEW_CATEGORIES else FLOOR_SHARE
        return cls(limits, max(share * typical, LEAST_FLOOR), single_label)

    def fitting(self, shortlist: Shortlist) -> Bools:
        """Which documents reach the floor."""
        return _fits(shortlist.scores, self.single_label) >= self.floor

    def eligible(self, shortlist: Shortlist, confidences: Floats) -> Bools:
        """Which of the shortlisted categories to file in, if they reach their limits."""
        eligible = np.ones(confidences.shape, bool)
        if self.single_label:
            eligible &= np.arange(confidences.shape[1]) == confidences.argmax(axis=1)[:, None]
        return eligible & self.fitting(shortlist)[:, None]
