"""How likely a document is the first story of its event, from what came before it."""

import numpy as np

from engine.arrays import Floats
from engine.topics.rules import FITTED, QUIET
from engine.topics.single_pass import Passage

# Round values, checked by tests/benchmarks/fit_detection.py against the share of first stories.
EVEN_ODDS = 0.14  # the familiarity at which half of the documents are first stories
STEEPNESS = 3.0
YESTERDAY = 0.4  # how much an event of a day ago explains, against one of the same hour
FADING = 0.1  # the power of its age by which an older one explains still less
GROWTH = 0.1  # the power of its size by which a much-reported event is likelier to be followed up


def novelty(passage: Passage) -> Floats:
    """It falls with the better rival's echo, and with the score of the event that was joined."""
    recency = YESTERDAY ** passage.lags.clip(max=1) * passage.lags.clip(1) ** -FADING
    bulk = passage.sizes.clip(1, FITTED.join_event.largest) ** GROWTH
    familiarity = np.maximum((passage.echoes * recency * bulk).max(axis=1), passage.scores)
    return 1 / (1 + (familiarity.clip(QUIET) / EVEN_ODDS) ** STEEPNESS)
