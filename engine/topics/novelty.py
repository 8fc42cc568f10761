"""How likely a document is the first story of its event, from what came before it."""

import numpy as np

from engine.arrays import Floats
from engine.topics.rules import QUIET
from engine.topics.single_pass import Passage

# Round values, checked by tests/benchmarks/fit_detection.py against the share of first stories.
EVEN_ODDS = 0.13  # the familiarity at which half of the documents are first stories
STEEPNESS = 3.0
YESTERDAY = 0.4  # how much an event of a day or more ago explains, against one of the same hour


def novelty(passage: Passage) -> Floats:
    """Both a recent event that is somewhat alike and an old one that is much alike lower it."""
    recent = passage.scores * YESTERDAY ** passage.lags.clip(max=1)
    familiarity = np.sqrt(recent.clip(QUIET) * passage.echoes)
    return 1 / (1 + (familiarity / EVEN_ODDS) ** STEEPNESS)
