"""How likely a document is to report a story: a logistic model over three cues."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.filtering.background import Background, Vectors

NOISE = 0.02  # added to a cosine before its logarithm is taken, since smaller ones say nothing
MOST_LIKENESS = 0.03  # beyond it, a story is not commonplace but fills the stream
PATIENCE = 2  # days after which half of the benefit of being close in time is gone
# That benefit is shared among the week's documents, so in a busy or undated stream it is small.
RIVALS, FEWEST_RIVALS = 300, 30
FAINTEST = 0.02  # a lower cosine is no match, whatever the other cues say


class Weights(NamedTuple):
    cosine: float
    likeness: float  # how much story and document are like everything else
    nearness: float  # in time
    bias: float  # so that a score of 0 is where a miss and a false alarm cost the same in TDT


WEIGHTS = Weights(4.46, -4.98, 4.56, -26.58)  # from tests/benchmarks/tracking.py


def cues(
    stories: csr_array, days: Floats, documents: Vectors, background: Background
) -> list[Floats]:
    """What `Weights` weigh, in its order, each (stories, documents).

    The stories are unit rows over the documents' terms. `days` has a row for each, of days on which
    it was in the news.
    """
    mean = background.likeness(documents.hashes)

    def likeness(rows: csr_array) -> Floats:
        cosines = np.minimum(rows @ mean + background.least_likeness, MOST_LIKENESS)
        return np.log(cosines + NOISE)

    gaps = np.abs(days.T[:, :, None] - documents.days).min(axis=0)
    rivals = background.crowds(documents.days) + FEWEST_RIVALS
    return [
        np.log((stories @ documents.matrix.T).toarray() + NOISE),
        likeness(stories)[:, None] + likeness(documents.matrix),
        np.log1p(RIVALS / rivals / (1 + gaps / PATIENCE)),
    ]


def log_odds(found: list[Floats], weights: Weights) -> Floats:
    """Positive where the document is worth delivering."""
    odds = weights.bias + sum(w * cue for w, cue in zip(weights[:-1], found, strict=True))
    return np.where(found[0] < np.log(FAINTEST + NOISE), np.minimum(odds, -1), odds)
