"""Any method's scores on the scale that calibration expects: a rival near 0, a member near 1."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.targets import YES


class Gauge(NamedTuple):
    zero: float = 0.0
    unit: float = 1.0

    @classmethod
    def fit(cls, scores: Floats, signs: Ints, blank: float) -> "Gauge":
        """From the scores of examples, some of which have a category, and of an empty text."""
        belongs = signs == YES
        member = float(np.median(scores[belongs]))
        rivals = np.where(belongs, -np.inf, scores).max(axis=1)[~belongs.all(axis=1)]
        rival = float(np.median(rivals)) if len(rivals) else min(blank, member - 1)
        # A method that hardly tells them apart must not have its noise magnified.
        unit = max(member - rival, float(np.std(scores[belongs])))
        return cls(member - unit, unit or 1.0)

    def read(self, scores: Floats) -> Floats:
        return (scores - self.zero) / self.unit
