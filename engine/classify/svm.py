"""Linear SVMs with squared hinge loss, by dual coordinate descent. Hsieh et al. 2008."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats, Ints
from engine.classify.crew import Crew
from engine.classify.linear import Linear, Rows, rows_of
from engine.classify.methods import Svm
from engine.classify.targets import NO, YES, Targets

LANES = 16
MOST_PASSES = 50


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(
    vectors: Rows,
    order: Ints,
    signs: Ints,
    softness: Floats,
    curvature: Floats,
    scales: Floats,
    duals: Floats,
    weights: Floats,
    offsets: Floats,
    bias: float,
    slack: Floats,
) -> float:
    values, features, bounds = vectors
    steps = np.empty(LANES, np.float32)
    worst = 0.0
    for row in order:
        for lane in range(LANES):
            steps[lane] = offsets[lane]
        for at in range(bounds[row], bounds[row + 1]):
            value, feature = values[at], features[at]
            for lane in range(LANES):
                steps[lane] += value * weights[feature, lane]
        least = 1.0
        for lane in range(LANES):
            sign, dual = signs[row, lane], duals[row, lane]
            if not sign:
                steps[lane] = 0
                continue
            soft = softness[int(sign > 0), lane]
            gradient = sign * (steps[lane] - 0.5) - 0.5 + soft * dual
            step = max(-gradient / (curvature[row, lane] + soft + bias), -dual)
            duals[row, lane] += step
            steps[lane] = sign * step
            offsets[lane] += bias * sign * step
            least = min(least, gradient)
            if step:
                worst = max(worst, abs(gradient))
                least = -1.0
        slack[row] = least
        if least < 0:
            for at in range(bounds[row], bounds[row + 1]):
                value, feature = values[at], features[at]
                for lane in range(LANES):
                    weights[feature, lane] += value * steps[lane] * scales[feature, lane]
    return worst


def learn(vectors: csr_array, targets: Targets, svm: Svm, crew: Crew) -> Linear:
    rows = rows_of(vectors)
    squares = csr_array((vectors.data**2, vectors.indices, vectors.indptr), vectors.shape)
    presence = csr_array(
        (np.ones_like(vectors.data), vectors.indices, vectors.indptr), vectors.shape
    )
    df = presence.sum(axis=0)[:, None].astype(np.float32)

    def solve(start: int) -> tuple[csr_array, Floats]:
        signs = targets.signs(slice(start, start + LANES))
        width = signs.shape[1]
        signs = np.pad(signs, ((0, 0), (0, LANES - width)))
        yes = (signs == YES).astype(np.float32)
        ny = yes.sum(axis=0)
        nn = len(signs) - ny
        scales = np.ones((vectors.shape[1], LANES), np.float32)
        if svm.emphasis:
            p = presence.T @ yes
            a = svm.smooth
            r = np.log((p + a) / (p + a).sum(axis=0) / ((df - p + a) / (df - p + a).sum(axis=0)))
            scales = np.abs(r) ** svm.emphasis
            norm = (squares @ scales).mean(axis=0)
            scales = (scales / np.maximum(norm, 1e-6)).astype(np.float32)
        curvature = squares @ scales
        softness = (
            np.stack([np.ones(LANES), ((ny + 1) / (nn + 1)) ** svm.balance]) / (2 * svm.cost)
        ).astype(np.float32)
        weights = np.zeros_like(scales)
        offsets = np.zeros(LANES, np.float32)
        duals, slack = np.zeros(signs.shape, np.float32), np.zeros(len(signs), np.float32)
        random = np.random.default_rng(0)
        for _ in range(MOST_PASSES):
            order = random.permutation(len(signs))
            if (
                _descend(
                    rows,
                    order,
                    signs,
                    softness,
                    curvature,
                    scales,
                    duals,
                    weights,
                    offsets,
                    svm.bias,
                    slack,
                )
                < svm.tolerance
            ):
                break
        weights = weights[:, :width]
        return csr_array(weights * (np.abs(weights) > svm.prune)), offsets[:width]

    blocks = crew.map(solve, range(0, len(targets.categories), LANES))
    return Linear(
        hstack([b[0] for b in blocks], format="csr"), np.concatenate([b[1] for b in blocks])
    )
