"""Widrow-Hoff, or least mean squares: w ← w − 2η(w·x − y)x, from w = 0. Lewis et al. 1996."""

from functools import partial

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.dense import Dense
from engine.classify.linear import Rows
from engine.classify.methods import Arrays, WidrowHoff
from engine.classify.online import learn_each
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.crew import Crew


@njit(cache=True, nogil=True)
def _descend(rate: float, vectors: Rows, order: Ints, signs: Ints, width: int) -> Floats:
    values, features, bounds = vectors
    weights = np.zeros(width)
    for row in order:
        if signs[row] == UNKNOWN:
            continue
        error = -1.0 if signs[row] == YES else 0.0
        for at in range(bounds[row], bounds[row + 1]):
            error += weights[features[at]] * values[at]
        for at in range(bounds[row], bounds[row + 1]):
            weights[features[at]] -= 2 * rate * error * values[at]
    return weights


def learn(vectors: csr_array, targets: Targets, method: WidrowHoff, crew: Crew) -> Dense:
    return learn_each(partial(_descend, method.rate), vectors, targets, method, crew)


def load(arrays: Arrays, method: WidrowHoff) -> Dense:
    return Dense.load(arrays)
