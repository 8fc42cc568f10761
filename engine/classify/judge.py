"""From scores to decisions: confidence, thresholds and the tree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classify.calibration import Calibration, Shortlist
from engine.classify.examples import SUGGESTIONS
from engine.classify.folds import Trial
from engine.classify.methods import Arrays, Method
from engine.classify.targets import Targets
from engine.classify.thresholds import Thresholds


class Verdicts(NamedTuple):
    """Each document's shortlist, best first. All are (documents, shortlist)."""

    columns: Ints
    confidences: Floats
    eligible: Bools  # would be filed at a threshold low enough
    filed: Bools
    shown: Bools


@dataclass(frozen=True)
class Judge:
    nesting: Bools  # (columns, columns): whether the first is an ancestor of the second
    calibration: Calibration | None  # without one, a score is its own confidence
    thresholds: Thresholds

    @classmethod
    def fit(cls, trial: Trial, targets: Targets, nesting: Bools, has_floor: bool) -> "Judge":
        shortlist, sizes = Shortlist.of(trial.scores), targets.sizes()
        calibration = Calibration.fit(shortlist, trial.signs, sizes)
        confidences = calibration.confidences(shortlist)
        limits = Thresholds.fit(shortlist, confidences, trial.signs, sizes, targets.single_label)
        return cls(nesting, calibration, limits if has_floor else replace(limits, floor=-np.inf))

    @classmethod
    def untuned(cls, targets: Targets, nesting: Bools, method: Method) -> "Judge":
        """Files in the best category, or with several labels in all that reach the boundary."""
        limit = method.lowest if targets.single_label else method.boundary
        limits = np.full(len(targets.categories), limit, float)
        return cls(nesting, None, Thresholds(limits, -np.inf, targets.single_label))

    def limited(self, limits: Mapping[int, float]) -> "Judge":
        """The same with other thresholds for some columns."""
        own = self.thresholds.limits.copy()
        own[list(limits)] = list(limits.values())
        return replace(self, thresholds=replace(self.thresholds, limits=own))

    def confidences(self, shortlist: Shortlist) -> Floats:
        return self.calibration.confidences(shortlist) if self.calibration else shortlist.scores

    def verdicts(self, scores: Floats, familiar: Bools, barred: Bools | None = None) -> Verdicts:
        """A barred column still outranks others, so its documents do not spill into them."""
        shortlist = Shortlist.of(scores)
        confidences = self.confidences(shortlist)
        eligible = self.thresholds.eligible(shortlist, confidences) & familiar[:, None]

        order = np.arange(len(scores))[:, None], np.argsort(-confidences, axis=1, kind="stable")
        columns, confidences = shortlist.columns[order], confidences[order]
        allowed = np.ones(columns.shape, bool) if barred is None else ~barred.take(columns)
        eligible = eligible[order] & allowed
        filed = eligible & (confidences >= self.thresholds.limits.take(columns))
        shown = self._shown(columns, filed, allowed)
        return Verdicts(columns, confidences, eligible, filed & shown, shown)

    def _shown(self, columns: Ints, filed: Bools, allowed: Bools) -> Bools:
        """Which of each document's categories, given best first, to list.

        An ancestor gives way to a filing beneath it and, unless filed, to a better suggestion.
        """
        specific = allowed
        if self.nesting.any():
            is_above = self.nesting[columns[:, :, None], columns[:, None, :]] & allowed[:, None, :]
            is_worse = np.tri(columns.shape[1], dtype=bool)
            gives_way = filed[:, None, :] | (is_worse & ~filed[:, :, None])
            specific = allowed & ~np.any(is_above & gives_way, axis=2)
        filings, others = specific & filed, specific & ~filed
        room = SUGGESTIONS - filings.sum(axis=1, keepdims=True)
        return filings | (others & (others.cumsum(axis=1) <= room))

    def arrays(self) -> Arrays:
        calibration = vars(self.calibration) if self.calibration else {}
        return {"nesting": self.nesting, **calibration, **vars(self.thresholds)}

    @classmethod
    def load(cls, arrays: Arrays) -> "Judge":
        calibration = None
        if "slopes" in arrays:
            calibration = Calibration(arrays["sizes"], arrays["slopes"], arrays["offsets"])
        floor, single_label = float(arrays["floor"]), bool(arrays["single_label"])
        thresholds = Thresholds(arrays["limits"], floor, single_label)
        return cls(arrays["nesting"], calibration, thresholds)
