"""Relevance feedback as the textbook has it. Rocchio 1971."""

import numpy as np

from engine.filtering.judged import Fit, Judged
from engine.filtering.settings import Settings
from engine.vectors.similarity import squared_lengths

BAR = 0.15  # a cosine, from a flat optimum on the streams in docs/profiles-method.md


def feed_back(judged: Judged, settings: Settings) -> Fit:
    """The weighted means of the examples, the yeses and the noes, without negative weights."""
    groups = np.where(judged.is_vote, np.where(judged.is_liked, 1, 2), 0)
    factors = np.array([settings.alpha, settings.beta, -settings.gamma])
    shares = factors[groups] / np.bincount(groups)[groups]
    weights = np.maximum(shares @ judged.rows, 0)
    length = np.linalg.norm(weights) or 1
    own = np.maximum(shares, 0) * squared_lengths(judged.rows)
    return Fit(weights / length, (judged.rows @ weights - own) / length, BAR)
