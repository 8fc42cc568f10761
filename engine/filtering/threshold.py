"""Where to draw the line: a prior belief, corrected by the reader's votes.

Only delivered documents get votes, but they were chosen by their scores, so the chance of a yes
at a given score is estimated without bias. Robertson 2002.
"""

import numpy as np
from scipy.special import expit

from engine.arrays import Bools, Floats

BREAK_EVEN = float(np.log(1 / 2))  # a relevant document is worth two irrelevant ones, as in TREC
FIRMNESS = 1.0  # the precision of the prior, a normal one around no shift
STEPS = 10  # of Newton's method, each of one unit at most


def shift(odds: Floats, is_liked: Bools, trust: Floats) -> float:
    """What to add to log odds above the threshold, so that they agree with the votes."""
    found = 0.0
    for _ in range(STEPS):
        chances = expit(odds + found + BREAK_EVEN)
        slope = trust @ (is_liked - chances) - FIRMNESS * found
        found += min(max(slope / (trust @ (chances * (1 - chances)) + FIRMNESS), -1), 1)
    return float(found)
