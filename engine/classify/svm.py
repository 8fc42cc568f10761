"""Linear SVMs with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Sixteen categories are learned at once, so that one walk over a document serves them all. The
boundary is fixed at a score of one half and no bias is learned: a document without evidence scores
0, and a category can be learned from its members alone. Each category scales the features by how
much they tell it apart, after the NBSVM of Wang and Manning 2012.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats, Ints
from engine.classify import lanes
from engine.classify.dense import Dense
from engine.classify.lanes import LANES, add_product
from engine.classify.linear import Linear, Rows, rows_of
from engine.classify.methods import Arrays, Svm
from engine.classify.separate import fit_each
from engine.classify.targets import YES, Targets
from engine.crew import Crew

MOST_PASSES = 50  # text settles in under ten
SETTLED_SHARE = 0.1  # of the tolerance; smaller steps cost time and change no filing to speak of
NEGLIGIBLE = 0.003  # smaller weights are dropped; at 0.01 accuracy begins to suffer
MOST_WEIGHTS = 20_000_000  # in one model, which then takes 160 MB of memory
FEW_EXAMPLES, MOST_EXACT_STEPS = 300, 1_000_000  # for which the plain SVM is solved exactly

# These were chosen together with the default cost, on public sets.
SMOOTHING = 0.1  # added to each count in a log-count ratio
LEAST_EMPHASIS = 0.1  # so that a feature spread evenly can still be learned
USUAL_SIZE, SMALL_SIZE = 1000, 100  # past a small size, the cost falls with the size's root


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    vectors: Rows,
    order: Ints,
    settled: float,
    signs: Ints,
    softness: Floats,
    emphasis: Floats,
    curvature: Floats,
    duals: Floats,
    weights: Floats,
    scratch: Floats,
) -> float:
    """One pass over the examples; returns the squared length of the projected gradient.

    An example whose own part of that is below `settled` is not worth a step.
    """
    values, features, bounds = vectors
    scores, steps, ones = 0, 1, 2  # the rows of `scratch`
    unrest = 0.0
    for row in order:
        for lane in range(LANES):
            scratch[scores, lane], scratch[ones, lane] = 0, 1
        for at in range(bounds[row], bounds[row + 1]):
            add_product(scratch, scores, values[at], weights, features[at], scratch, ones)
        steepness = 0.0
        for lane in range(LANES):
            sign, dual = signs[row, lane], duals[row, lane]
            gradient = sign * (scratch[scores, lane] - 0.5) - 0.5 + softness[lane] * dual
            slope = curvature[row, lane] + softness[lane]
            step = max(-gradient / slope, -dual) * sign
            scratch[steps, lane] = step
            steepness += (step * slope) ** 2
        unrest += steepness
        if steepness < settled:
            continue
        for lane in range(LANES):
            duals[row, lane] += signs[row, lane] * scratch[steps, lane]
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
    """The size of each log-count ratio, from a feature's df in all and `inside` each category."""
    totals, padding = inside.sum(axis=1), SMOOTHING * len(df)
    priors = np.log((totals + padding) / (np.maximum(df.sum() - totals, 0) + padding))
    ratios = lanes.zeros(len(df))
    np.add(np.log1p(df / SMOOTHING)[:, None], priors, out=ratios)  # as if no member had it
    present = inside.tocoo()
    odds = (df.take(present.col) - present.data + SMOOTHING) / (present.data + SMOOTHING)
    ratios[present.col, present.row] = np.log(odds) + priors.take(present.row)
    np.abs(ratios, out=ratios)
    ratios += LEAST_EMPHASIS
    return ratios


def solve(vectors: Rows, signs: Ints, emphasis: Floats, costs: Floats, tolerance: float) -> Floats:
    """The (features, LANES) weights for (examples, LANES) signs.

    A category sees each feature scaled by the root of its emphasis, which is first rescaled, in
    place, so that the examples' squared lengths average 1.
    """
    curvature, duals = lanes.zeros(len(signs)), lanes.zeros(len(signs))
    weights, scratch = lanes.zeros(len(emphasis)), lanes.zeros(3)
    _squared_lengths(vectors, emphasis, lanes.zeros(1) + 1, curvature)
    usual = np.maximum(curvature.mean(axis=0), np.finfo(np.float32).eps)
    emphasis /= usual
    curvature /= usual
    softness, random, first = 0.5 / costs, np.random.default_rng(0), 0.0
    settled = (SETTLED_SHARE * tolerance) ** 2
    for _ in range(MOST_PASSES):
        order = random.permutation(len(signs))
        left = _descend(
            vectors, order, settled, signs, softness, emphasis, curvature, duals, weights, scratch
        )
        first = first or left
        if left <= tolerance**2 * first:
            break
    return weights


def _largest(weights: Floats, most: int) -> Ints:
    """The flat places of the weights worth keeping."""
    kept = np.flatnonzero(np.abs(weights) > NEGLIGIBLE).astype(np.int32)
    if len(kept) > most:
        kept = np.sort(kept[np.argpartition(-np.abs(weights.take(kept)), most)[:most]])
    return kept


def _learn_plain(vectors: csr_array, targets: Targets, svm: Svm, crew: Crew) -> Dense:
    """As Joachims 1998 had it. The quick solver differs in that it penalises the bias too."""
    from sklearn.svm import SVC, LinearSVC

    exact = SVC(C=svm.cost, tol=svm.tolerance, kernel="linear", max_iter=MOST_EXACT_STEPS)
    quick = LinearSVC(C=svm.cost, tol=svm.tolerance, loss="hinge", max_iter=100, random_state=0)
    estimator = exact if vectors.shape[0] <= FEW_EXAMPLES else quick
    return fit_each(estimator, vectors, targets, "identity", crew)


def learn(vectors: csr_array, targets: Targets, svm: Svm, crew: Crew) -> Linear | Dense:
    if svm.plain:
        return _learn_plain(vectors, targets, svm, crew)
    rows = rows_of(vectors)
    presence = csr_array(
        (np.ones_like(vectors.data), vectors.indices, vectors.indptr), vectors.shape
    )
    df = np.ones(vectors.shape[0], np.float32) @ presence

    def learn_block(start: int) -> csr_array:
        signs = targets.contrasted(slice(start, start + LANES))
        width = signs.shape[1]
        signs = np.pad(signs, ((0, 0), (0, LANES - width)))
        members = csr_array(signs.T == YES)
        emphasis = _emphasis(members @ presence, df)
        costs = svm.cost * np.sqrt(USUAL_SIZE / np.maximum(members.sum(axis=1), SMALL_SIZE))
        weights = solve(rows, signs, emphasis, costs, svm.tolerance)
        kept = _largest(weights, MOST_WEIGHTS * width // len(targets.categories))
        return csr_array((weights.take(kept), np.divmod(kept, LANES)), (len(df), width))

    blocks = crew.map(learn_block, range(0, len(targets.categories), LANES))
    return Linear.of(hstack(blocks, format="csr"))


def load(arrays: Arrays, svm: Svm) -> Linear | Dense:
    return Dense.load(arrays) if svm.plain else Linear.load(arrays)
