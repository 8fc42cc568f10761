"""How a model did on examples that it had not seen."""

from dataclasses import dataclass, fields

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classify.examples import Point
from engine.classify.folds import Trial
from engine.classify.judge import Verdicts
from engine.classify.methods import Arrays
from engine.classify.targets import NO, UNKNOWN, YES

MOST_POINTS = 100  # on one category's curve


def _curve(confidences: Floats, belongs: Bools, members: int) -> Floats:
    """Rows of threshold, precision and recall. Each lies in the gap just below a member."""
    everyone, hits = np.sort(confidences), np.sort(confidences[belongs])
    thresholds = np.unique(hits)
    if len(thresholds) > MOST_POINTS:
        thresholds = thresholds[np.linspace(0, len(thresholds) - 1, MOST_POINTS).astype(int)]
    filed, right = (len(one) - np.searchsorted(one, thresholds) for one in (everyone, hits))
    below = np.append(np.minimum(everyone[:1], 0), everyone)[np.searchsorted(everyone, thresholds)]
    return np.column_stack([(thresholds + below) / 2, right / filed, right / members])


@dataclass(frozen=True)
class HeldOut:
    hits: Ints  # each example's correct filings
    errors: Ints  # its wrong and its missed ones
    categories: Ints
    members: Ints  # how many of each category's examples were scored
    points: Floats  # the curves, one after another
    owners: Ints  # the category of each point

    @classmethod
    def of(cls, trial: Trial, verdicts: Verdicts, categories: Ints, examples: int) -> "HeldOut":
        belongs = trial.signs == YES
        signs, members = np.take_along_axis(trial.signs, verdicts.columns, axis=1), belongs.sum(0)
        right, wrong = (np.sum(verdicts.filed & (signs == sign), axis=1) for sign in (YES, NO))
        hits, errors = np.zeros((2, examples), np.int16)
        hits[trial.rows], errors[trial.rows] = right, wrong + belongs.sum(axis=1) - right

        counted = verdicts.eligible & (signs != UNKNOWN)
        columns, confidences = verdicts.columns[counted], verdicts.confidences[counted]
        is_member = signs[counted] == YES
        curves = [
            _curve(confidences[own], is_member[own], count)
            for column, count in enumerate(members)
            for own in [np.flatnonzero(columns == column)]
        ]
        owners = categories.repeat([len(curve) for curve in curves])
        return cls(hits, errors, categories, members, np.concatenate(curves), owners)

    def curve(self, category: int) -> list[Point]:
        """What filing at each threshold would have given, by rising threshold."""
        return [Point(*row) for row in self.points[self.owners == category].tolist()]

    def support(self, category: int) -> int:
        """How many members the curve rests on."""
        return int(self.members[self.categories == category].sum())

    def arrays(self) -> Arrays:
        return {f"held_out_{name}": values for name, values in vars(self).items()}

    @classmethod
    def load(cls, arrays: Arrays) -> "HeldOut":
        return cls(*(arrays[f"held_out_{one.name}"] for one in fields(cls)))
