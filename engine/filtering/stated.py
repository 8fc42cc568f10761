"""Facets for what a reader says in words: a description, pinned words and a query."""

import numpy as np

from engine.arrays import Hashes
from engine.filtering.backdrop import Backdrop
from engine.filtering.facets import MENTION, Facet, Kind

BAR = 6.0  # log odds that the mentions of a description's words must add up to
# A description of n words needs about ENOUGH + GROWTH ln n of them: two of two to four words,
# and three of up to twenty.
ENOUGH, GROWTH = 0.75, 0.66
FALLBACK_BAR = 3.0
ASKED = 1.0  # what all of a query's words add: enough to rank its hits, and not to deliver others
PIN = 5.0  # more than the fallback's bar, so a pinned word delivers all but what is disliked


def described(terms: Hashes, backdrop: Backdrop) -> Facet:
    """Rare words count more, but by the root alone, so that none can stand for the whole."""
    shares = np.sqrt(backdrop.idf(terms))
    needed = ENOUGH + GROWTH * np.log(len(terms))
    return Facet(Kind.GUARDED, terms ^ MENTION, BAR * shares / shares.mean() / needed, -BAR)


def fallback(asked: Hashes) -> Facet:
    weights = np.full(len(asked), ASKED / max(len(asked), 1))
    return Facet(Kind.GUARDED, asked ^ MENTION, weights, -FALLBACK_BAR)


def pinned(facet: Facet, pins: Hashes) -> Facet:
    hashes, at = np.unique(np.append(facet.hashes, pins ^ MENTION), return_inverse=True)
    weights = np.bincount(at, np.append(facet.weights, [PIN] * len(pins))).astype(float)
    return facet._replace(hashes=hashes, weights=weights)
