"""A linear model for each category on its own, fitted by scikit-learn."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from engine.classify.dense import Dense, check_size
from engine.classify.targets import UNKNOWN, Targets
from engine.crew import Crew


@contextmanager
def good_enough() -> Iterator[None]:
    """A solver that runs out of steps has still found a usable model."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn|scipy")
        yield


def doubles(vectors: csr_array) -> csr_array:
    """In the types that scikit-learn's solvers take."""
    indices, bounds = vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32)
    return csr_array((vectors.data.astype(float), indices, bounds), vectors.shape).sorted_indices()


def fit_each(estimator: Any, vectors: csr_array, targets: Targets, link: str, crew: Crew) -> Dense:
    """One after another, since liblinear's threads would share one stream of random numbers."""
    width = len(targets.categories)
    check_size(vectors.shape[1], width)
    weights, biases = np.zeros((width, vectors.shape[1]), np.float32), np.full(width, -1.0)
    vectors = doubles(vectors)
    for column, signs in enumerate(targets.contrasted().T):
        known = signs != UNKNOWN
        if len(sides := np.unique(signs[known])) == 2:
            with good_enough():
                estimator.fit(vectors if known.all() else vectors[known], signs[known])
            weights[column] = csr_array(estimator.coef_).toarray()[0]
            biases[column] = estimator.intercept_[0]
        elif len(sides):
            biases[column] = sides[0]
        crew.progress((column + 1) / width)
    return Dense.of(weights.T, biases, link)
