"""A mixture of von Mises-Fisher distributions, fitted by EM. Banerjee and others 2005."""

import numpy as np
from scipy.special import logsumexp

from engine.arrays import Floats
from engine.cluster.geometry import TINY, directions, nearest, unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import Vmf

STARTS, ROUNDS = 3, 50
SETTLED = 1e-3  # the rise of the mean log-likelihood at which EM stops
TIGHTEST = 0.99  # a mean length of 1, as of a lone document, would make κ infinite


def log_normaliser(dimensions: int, kappa: Floats) -> Floats:
    """ln c(κ). The Bessel function underflows in many dimensions; this is Debye's expansion."""
    order = dimensions / 2 - 1
    root = np.hypot(order, kappa)
    rest = root - np.log(2 * np.pi * root) / 2 + (3 - 5 * (order / root) ** 2) / (24 * root)
    return order * np.log(order + root) - rest - dimensions / 2 * np.log(2 * np.pi)


def group(points: Points, count: int, method: Vmf) -> Grouping:
    rows = directions(points)
    size, dimensions = rows.shape[0], max(rows.shape[1], 3)
    shares = np.eye(count, dtype=np.float32)[kmeans(rows, count, starts=STARTS)]
    likelihood = -np.inf
    for _ in range(ROUNDS):
        totals, masses = (rows.T @ shares).T, shares.sum(axis=0, dtype=float) + TINY
        lengths = np.linalg.norm(totals, axis=1).astype(float)
        mean = np.full(count, lengths.sum() / size) if method.shared else lengths / masses
        mean = np.clip(mean, TINY, TIGHTEST)
        kappa = mean * (dimensions - mean**2) / (1 - mean**2)
        logs = (rows @ unit(totals).T) * kappa
        logs += log_normaliser(dimensions, kappa) + np.log(masses / size)
        evidence = logsumexp(logs, axis=1, keepdims=True)
        shares = np.exp(logs - evidence).astype(np.float32)
        before, likelihood = likelihood, evidence.mean()
        if likelihood - before < SETTLED:
            break
    return Grouping(nearest(shares), memberships=shares)
