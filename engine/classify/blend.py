"""Words and meaning in one score, and how much of each the held-out examples call for."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlog1py, xlogy

from engine.arrays import Floats, Ints
from engine.classify.calibration import Calibration, Shortlist
from engine.classify.folds import Trial
from engine.classify.judge import Verdicts
from engine.classify.reader import Reading
from engine.classify.sense import Sense, Sensing
from engine.classify.targets import NO, YES
from engine.classify.thresholds import Thresholds

SHARES = (0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
USUAL_SHARE, STIFFNESS = 0.6, 20  # a Gaussian prior, which decides while examples are few
FAR = 0.8  # of the least nearness; below it, words in common are chance
LEAST_CHANCE = 1e-4  # also that of a member which is not on the shortlist


@dataclass(frozen=True)
class Blend:
    sense: Sense
    share: float  # of meaning in a score; at 1, words play no part
    words: Thresholds  # the word model's, whose floor tells what is off topic

    def mix(self, reading: Reading, sensing: Sensing) -> Reading:
        known = np.ones(len(sensing.scores), bool)
        if self.share == 1:
            return Reading(sensing.scores, known, sensing.nearness >= self.sense.near)
        fits = reading.familiar & self.words.fitting(Shortlist.of(reading.scores))
        fits &= sensing.nearness >= FAR * self.sense.near
        if self.share > 1 / 2:  # while words say more, meaning admits nothing that they turn away
            fits |= sensing.nearness >= self.sense.close
        return Reading(_mixed(reading.scores, sensing.scores, self.share), known, fits)


def _mixed(words: Floats, meaning: Floats, share: float) -> Floats:
    return (1 - share) * words + share * meaning


def misfit(trial: Trial, meaning: Floats, sizes: Ints, share: float) -> float:
    """The log loss of the calibrated blend on held-out examples, with the prior's."""
    shortlist = Shortlist.of(_mixed(trial.scores, meaning, share))
    chances = Calibration.fit(shortlist, trial.signs, sizes).confidences(shortlist)
    chances = chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    signs = np.take_along_axis(trial.signs, shortlist.columns, axis=1)
    missed = np.sum(trial.signs == YES) - np.sum(signs == YES)
    fit = xlogy(signs == YES, chances).sum() + xlog1py(signs == NO, -chances).sum()
    return float(STIFFNESS * (share - USUAL_SHARE) ** 2 / 2 - fit - missed * np.log(LEAST_CHANCE))


def merits(trial: Trial, verdicts: Verdicts) -> Floats:
    """On held-out examples: micro-F1, macro-F1, and how often the first suggestion is right."""
    signs = np.take_along_axis(trial.signs, verdicts.columns, axis=1)
    members = np.sum(trial.signs == YES, axis=0)
    hits, wrong = (
        np.bincount(verdicts.columns[verdicts.filed & (signs == sign)], minlength=len(members))
        for sign in (YES, NO)
    )
    totals = np.maximum(hits + wrong + members, 1)
    f1s = 2 * hits.sum() / totals.sum(), np.mean(2 * hits / totals)
    return np.array([*f1s, np.sum(signs[:, 0] == YES) / max(len(signs), 1)])
