"""A linear SVM that tells liked documents from rejected ones, and from the corpus at large.

It has no bias term, so a document that shares no word with the liked ones scores 0 at most.
"""

import numpy as np
from numba import njit
from scipy.sparse import vstack

from engine.arrays import Floats, Ints
from engine.filtering.judged import Fit, Judged

# Round values from a flat optimum on the streams in docs/profiles-method.md.
COST = 4.0  # of an error on a judged document
SAMPLE_COST = 0.05  # on a document of the backdrop, which is only presumed irrelevant
LIKELY = 0.3  # a document of the backdrop with this score is presumed nothing
BAR = 0.12
SWEEPS = 6


def separate(judged: Judged) -> Fit:
    """Liked documents should score 1 or more, and the others 0 or less."""
    count = judged.sample.shape[0]
    rows = vstack([judged.sample, judged.rows], format="csr")
    arrays = rows.data, rows.indices.astype(np.uint32), rows.indptr.astype(np.uint32)
    signs = np.append(np.full(count, -1.0), np.where(judged.is_liked, 1, -1))
    costs = np.append(np.full(count, SAMPLE_COST), COST * judged.trust)
    weights, _ = _descend(arrays, signs, costs, rows.shape[1])
    costs[:count] *= judged.sample @ weights < LIKELY
    weights, duals = _descend(arrays, signs, costs, rows.shape[1])
    own = _own_shares(judged, duals[count:], costs[count:])
    return Fit(weights, judged.rows @ weights - signs[count:] * own, BAR)


def _own_shares(judged: Judged, duals: Floats, costs: Floats) -> Floats:
    """How much of its score each document owes to itself. Opper and Winther 2000."""
    active = np.flatnonzero(duals)
    support, slack = judged.rows[active], 1 / costs[active]
    inverse = np.linalg.inv((support @ support.T).toarray() + np.diag(slack))
    shares = np.zeros(len(duals))
    shares[active] = duals[active] * (1 / np.diag(inverse) - slack)
    return shares


@njit(cache=True, nogil=True)
def _descend(
    rows: tuple[Floats, Ints, Ints], signs: Floats, costs: Floats, width: int
) -> tuple[Floats, Floats]:
    """Dual coordinate descent on the squared hinge loss. Hsieh et al. 2008."""
    data, indices, indptr = rows
    weights, duals = np.zeros(width), np.zeros(len(signs))
    for _ in range(SWEEPS):
        for row in np.flatnonzero(costs):
            score = square = 0.0
            for at in range(indptr[row], indptr[row + 1]):
                score += weights[indices[at]] * data[at]
                square += data[at] * data[at]
            slope = max(signs[row], 0) - signs[row] * score - duals[row] / costs[row]
            step = max(slope / (square + 1 / costs[row]), -duals[row])
            if step != 0:
                duals[row] += step
                for at in range(indptr[row], indptr[row + 1]):
                    weights[indices[at]] += step * signs[row] * data[at]
    return weights, duals
