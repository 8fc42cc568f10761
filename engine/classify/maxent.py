"""Maximum entropy with a Gaussian prior, which is logistic regression. Nigam et al. 1999."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from engine.classify.dense import NEVER, Dense, check_size
from engine.classify.methods import Arrays, Maxent
from engine.classify.separate import doubles, fit_each, good_enough
from engine.classify.targets import Targets
from engine.crew import Crew

FEW_EXAMPLES = 1000  # up to here the exact solver is quick enough for every category


def learn(vectors: csr_array, targets: Targets, maxent: Maxent, crew: Crew) -> Dense:
    is_small = vectors.shape[0] <= FEW_EXAMPLES
    exact = LogisticRegression(C=maxent.cost, solver="newton-cg", tol=1e-6 if is_small else 1e-3)
    if not targets.exclusive or np.count_nonzero(targets.sizes()) == 2:
        quick = LogisticRegression(
            C=maxent.cost, solver="liblinear", dual=True, tol=0.1, max_iter=15, random_state=0
        )
        return fit_each(exact if is_small else quick, vectors, targets, "logistic", crew)

    width = len(targets.categories)
    check_size(vectors.shape[1], width)
    rows, columns = targets.members().nonzero()
    with good_enough():
        exact.fit(doubles(vectors[rows]), columns)
    weights, biases = np.zeros((vectors.shape[1], width), np.float32), np.full(width, NEVER)
    weights[:, exact.classes_], biases[exact.classes_] = exact.coef_.T, exact.intercept_
    crew.progress(1)
    return Dense.of(weights, biases, "softmax")


def load(arrays: Arrays, maxent: Maxent) -> Dense:
    return Dense.load(arrays)
