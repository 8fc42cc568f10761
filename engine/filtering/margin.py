"""A linear SVM that tells liked documents from rejected ones, and from the corpus at large."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

from engine.arrays import Bools, Floats, Ints

COST, NO_COST, SAMPLE_COST = 1.0, 1.0, 0.05
LIKELY = 0.35
ROUNDS = 2
SWEEPS = 6
LOW = 0.0
PSEUDO = 0.0


class Fit(NamedTuple):
    weights: Floats
    held_out: Floats  # each judged document's score, had it been left out


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    rows: tuple[Floats, Ints, Ints], signs: Floats, aims: Floats, costs: Floats, width: int
) -> tuple[Floats, Floats]:
    """Dual coordinate descent on the squared hinge loss. Hsieh et al. 2008."""
    data, indices, indptr = rows
    weights, duals = np.zeros(width, np.float32), np.zeros(len(signs), np.float32)
    for _ in range(SWEEPS):
        for row in range(len(signs)):
            if costs[row] == 0:
                continue
            score = square = np.float32(0)
            for at in range(indptr[row], indptr[row + 1]):
                score += weights[indices[at]] * data[at]
                square += data[at] * data[at]
            slope = signs[row] * (aims[row] - score) - duals[row] / costs[row]
            step = max(slope / (square + 1 / costs[row]), -duals[row])
            if step != 0:
                duals[row] += step
                for at in range(indptr[row], indptr[row + 1]):
                    weights[indices[at]] += step * signs[row] * data[at]
    return weights, duals


def separate(judged: csr_array, is_liked: Bools, trust: Floats, sample: csr_array) -> Fit:
    """Liked rows should score 1 or more, and the others 0 or less."""
    count = len(is_liked)
    rows = vstack([sample, judged], format="csr")
    arrays = rows.data, rows.indices.astype(np.uint32), rows.indptr.astype(np.uint32)
    liked = np.append(np.zeros(sample.shape[0], bool), is_liked)
    signs, aims = (
        np.where(liked, 1, -1).astype(np.float32),
        np.where(liked, 1, LOW).astype(np.float32),
    )
    costs = np.append(
        np.full(sample.shape[0], SAMPLE_COST), trust * np.where(is_liked, COST, NO_COST)
    ).astype(np.float32)
    for _ in range(ROUNDS):
        weights, duals = _descend(arrays, signs, aims, costs, rows.shape[1])
        scores = rows @ weights
        likely = scores[:-count] > LIKELY * scores[-count:][is_liked].mean()
        costs[:-count] = np.where(likely, PSEUDO, SAMPLE_COST)
        if PSEUDO:
            signs[:-count] = np.where(likely, 1, -1)
            aims[:-count] = np.where(likely, 1, LOW)
    held_out, duals, costs = scores[-count:], duals[-count:], costs[-count:]
    active = np.flatnonzero(duals)
    support = judged[active]
    gram = (support @ support.T).toarray() + np.diag(1 / costs[active])
    held_out[active] -= (
        signs[-count:][active]
        * duals[active]
        * (1 / np.diag(np.linalg.inv(gram)) - 1 / costs[active])
    )
    return Fit(weights, held_out)
