"""How sure the model must be before it files."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classify.calibration import Shortlist
from engine.classify.targets import NO, YES

USUAL_F1 = 0.7
OWN_AFTER = 10
LEAST_SCORE = 0.12
AFFORDABLE_LOSS = 0.002
RARE = 1.0


@dataclass(frozen=True)
class Thresholds:
    limits: Floats  # the least confidence for each category
    floor: float  # when a document's best score is lower, nothing fits
    single_label: bool

    @classmethod
    def fit(
        cls, shortlist: Shortlist, confidences: Floats, signs: Ints, single_label: bool
    ) -> "Thresholds":
        """Fit to held-out confidences; `signs` is (documents, categories)."""
        members = np.sum(signs == YES, axis=0)
        signs = np.take_along_axis(signs, shortlist.columns, axis=1)
        limits = np.full(len(members), USUAL_F1 / 2)
        for _ in range(3):
            filed = cls(limits, 0, single_label).passed(shortlist, confidences)
            hits, misses = (
                np.bincount(shortlist.columns[filed & (signs == sign)], minlength=len(members))
                for sign in (YES, NO)
            )
            trials = hits + misses + members
            common = (2 * hits.sum() + OWN_AFTER * USUAL_F1) / (trials.sum() + OWN_AFTER)
            limits = (2 * hits + OWN_AFTER * common * RARE) / (trials + OWN_AFTER) / 2
        filed = cls(limits, 0, single_label).passed(shortlist, confidences)
        return cls(
            limits, _floor(shortlist.scores[:, 0], signs * filed, members.sum()), single_label
        )

    def passed(self, shortlist: Shortlist, confidences: Floats) -> Bools:
        passed = confidences >= self.limits.take(shortlist.columns)
        if self.single_label:
            passed &= np.arange(passed.shape[1]) == confidences.argmax(axis=1)[:, None]
        return passed & (shortlist.scores[:, :1] >= self.floor)


def _floor(best_scores: Floats, filings: Ints, members: int) -> float:
    """The highest floor that costs held-out examples next to nothing in micro-F1."""
    if not (filings == YES).any():
        return LEAST_SCORE
    order = np.argsort(-best_scores)
    hits, filed = (np.sum(kind[order], axis=1).cumsum() for kind in (filings == YES, filings != 0))
    f1 = 2 * hits / (filed + members)
    last = np.argmax(f1 >= f1[-1] - AFFORDABLE_LOSS)
    return max(LEAST_SCORE, min(float(best_scores[order[last]]), float(np.median(best_scores)) / 2))
