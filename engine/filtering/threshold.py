"""From a raw score to log odds: a prior belief, corrected by the reader's votes."""

import numpy as np

from engine.arrays import Bools, Floats

SLOPE = 4.0
FIRMNESS = 1.0
STEPS = 8
BREAK_EVEN = float(np.log(1 / 2))  # a relevant document is worth two irrelevant ones, as in TREC


def shift(odds: Floats, is_liked: Bools, trust: Floats) -> float:
    """What to add to log odds above the threshold, so that they agree with the votes."""
    found = 0.0
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-np.clip(odds + found + BREAK_EVEN, -30, 30)))
        slope = trust @ (is_liked - chances) - FIRMNESS * found
        found += float(np.clip(slope / (trust @ (chances * (1 - chances)) + FIRMNESS), -1, 1))
    return found
