"""Fuzzy co-clustering of documents and words: Fuzzy CoDoK. Kummamuru and others 2003.

It raises Σ u·v·d − Tu·Σ u² − Tv·Σ v², where a document's shares u in the clusters add up to one,
and so do a cluster's shares v in the words. Each is solved for in turn.
"""

import numpy as np

from engine.arrays import Floats
from engine.cluster.geometry import TINY, nearest
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import FuzzyCo

STARTS, ROUNDS = 3, 30
SETTLED = 1e-3  # the mean change in a document's shares at which it stops


def onto_simplex(rows: Floats) -> Floats:
    """The nearest rows that add up to one and have nothing negative: they raise u·row − |u|²/2."""
    rows = rows - rows.max(axis=1, keepdims=True)
    excess = np.cumsum(-np.sort(-rows, axis=1), axis=1, dtype=float) - 1
    cuts = (excess / np.arange(1, rows.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.maximum(rows - cuts, 0).astype(np.float32)


def group(points: Points, count: int, method: FuzzyCo) -> Grouping:
    rows, spread = points.vectors, 0.0
    shares = np.eye(count, dtype=np.float32)[kmeans(rows, count, starts=STARTS)]
    for _ in range(ROUNDS):
        # Tv is in proportion to a cluster's mass: with one for all, the largest would take all.
        totals = (rows.T @ shares).T
        masses = np.maximum(totals.sum(axis=1, keepdims=True), TINY)
        scores = rows @ onto_simplex(totals / (masses * method.word_fuzziness)).T
        # Tu is in proportion to the usual lead of a document's best cluster at the start.
        spread = spread or max(float((scores.max(axis=1) - scores.mean(axis=1)).mean()), TINY)
        before, shares = shares, onto_simplex(scores / (spread * method.fuzziness))
        if np.abs(shares - before).sum(axis=1).mean() < SETTLED:
            break
    return Grouping(nearest(shares), memberships=shares)
