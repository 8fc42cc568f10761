"""Exponentiated gradient: wⱼ ← wⱼ exp(−2η(w·x − y)xⱼ), rescaled to a fixed sum. Lewis et al. 1996.

Rescaling is put off, so that an example costs only as much as it has features.
"""

from functools import partial

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.dense import Dense
from engine.classify.linear import Rows
from engine.classify.methods import Arrays, ExponentiatedGradient
from engine.classify.online import learn_each
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.crew import Crew

FEATURES_PER_UNIT = 200  # a larger vocabulary needs more weight to share out
DRIFT = 100.0  # how far the running sum may move before rounding errors call for a true one


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    rate: float, total: float, vectors: Rows, order: Ints, signs: Ints, width: int
) -> Floats:
    values, features, bounds = vectors
    weights, mass = np.full(width, 1 / width), 1.0
    for row in order:
        if signs[row] == UNKNOWN:
            continue
        error = -1.0 if signs[row] == YES else 0.0
        for at in range(bounds[row], bounds[row + 1]):
            error += weights[features[at]] * values[at] * total / mass
        for at in range(bounds[row], bounds[row + 1]):
            changed = weights[features[at]] * np.exp(-2 * rate * error * values[at])
            mass += changed - weights[features[at]]
            weights[features[at]] = changed
        if mass < 1 / DRIFT or mass > DRIFT:
            weights /= weights.sum()
            mass = 1.0
    return weights * (total / weights.sum())


def learn(vectors: csr_array, targets: Targets, method: ExponentiatedGradient, crew: Crew) -> Dense:
    total = method.total or max(vectors.shape[1] / FEATURES_PER_UNIT, 1.0)
    return learn_each(partial(_descend, method.rate, total), vectors, targets, method, crew)


def load(arrays: Arrays, method: ExponentiatedGradient) -> Dense:
    return Dense.load(arrays)
