"""Linear SVMs with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Sixteen categories are learned at once, so that one walk over a document serves them all. The
boundary is fixed at a score of one half and no bias is learned: a document without evidence scores
0, and a category can be learned from its members alone.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats, Ints
from engine.classify import lanes
from engine.classify.crew import Crew
from engine.classify.lanes import LANES, add_product
from engine.classify.linear import Linear, Rows, rows_of
from engine.classify.methods import Svm
from engine.classify.targets import YES, Targets

MOST_PASSES = 50  # text settles in under ten
SMOOTHING = 0.25
LEAST_EMPHASIS = 0.1
PRUNE = 0.005


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    vectors: Rows,
    order: Ints,
    signs: Ints,
    softness: float,
    emphasis: Floats,
    curvature: Floats,
    duals: Floats,
    weights: Floats,
    scratch: Floats,
) -> float:
    """One pass over the examples; returns the squared length of the projected gradient."""
    values, features, bounds = vectors
    scores, steps, ones = 0, 1, 2  # the rows of `scratch`
    unrest = 0.0
    for row in order:
        for lane in range(LANES):
            scratch[scores, lane], scratch[ones, lane] = 0, 1
        for at in range(bounds[row], bounds[row + 1]):
            add_product(scratch, scores, values[at], weights, features[at], scratch, ones)
        for lane in range(LANES):
            sign, dual = signs[row, lane], duals[row, lane]
            gradient = sign * (scratch[scores, lane] - 0.5) - 0.5 + softness * dual
            slope = curvature[row, lane] + softness
            step = max(-gradient / slope, -dual) * abs(sign)
            duals[row, lane] += step
            scratch[steps, lane] = sign * step
            unrest += (step * slope) ** 2
        for at in range(bounds[row], bounds[row + 1]):
            add_product(weights, features[at], values[at], emphasis, features[at], scratch, steps)
    return unrest


@njit(cache=True, nogil=True)
def _squared_lengths(vectors: Rows, emphasis: Floats, ones: Floats, lengths: Floats) -> None:
    values, features, bounds = vectors
    for row in range(len(lengths)):
        for at in range(bounds[row], bounds[row + 1]):
            add_product(lengths, row, values[at] * values[at], emphasis, features[at], ones, 0)


def _emphasis(inside: csr_array, df: Floats) -> Floats:
    inside = inside.toarray()
    ratios = lanes.zeros(len(df))
    totals = np.ones(len(df), np.float32) @ inside
    np.subtract(df[:, None] + SMOOTHING, inside, out=ratios)
    inside += SMOOTHING
    ratios /= inside
    ratios *= (totals + SMOOTHING * len(df)) / (df.sum() - totals + SMOOTHING * len(df))
    np.abs(np.log(ratios, out=ratios), out=ratios)
    ratios += LEAST_EMPHASIS
    return ratios


def learn(vectors: csr_array, targets: Targets, svm: Svm, crew: Crew) -> Linear:
    rows = rows_of(vectors)
    pattern = (vectors.indices, vectors.indptr)
    presence = csr_array((np.ones_like(vectors.data), *pattern), vectors.shape)
    df = np.ones(vectors.shape[0], np.float32) @ presence

    def solve(start: int) -> csr_array:
        signs = targets.signs(slice(start, start + LANES))
        width = signs.shape[1]
        signs = np.pad(signs, ((0, 0), (0, LANES - width)))
        emphasis = _emphasis((csr_array((signs == YES).T) @ presence).T.tocsr(), df)
        curvature = lanes.zeros(len(signs))
        _squared_lengths(rows, emphasis, lanes.zeros(1) + 1, curvature)
        usual = np.maximum(curvature.mean(axis=0), np.finfo(np.float32).eps)
        emphasis /= usual
        curvature /= usual
        state = (lanes.zeros(len(signs)), weights := lanes.zeros(len(df)), lanes.zeros(3))
        random = np.random.default_rng(0)
        first = None
        for p in range(MOST_PASSES):
            order = random.permutation(len(signs))
            unrest = _descend(rows, order, signs, 0.5 / svm.cost, emphasis, curvature, *state)
            first = first or unrest
            if unrest <= svm.tolerance**2 * first:
                break
        kept = np.flatnonzero(np.abs(weights) > PRUNE)
        places = np.divmod(kept.astype(np.int32), LANES)
        return csr_array((weights.take(kept), places), (len(df), width))

    blocks = crew.map(solve, range(0, len(targets.categories), LANES))
    return Linear(hstack(blocks, format="csr"))
