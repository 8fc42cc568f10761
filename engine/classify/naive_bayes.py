"""Multinomial naive Bayes, with EM over the documents that have no label. Nigam et al. 2000.

Exclusive categories compete with each other; otherwise each competes with its own noes.
"""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.classify.dense import Dense, check_size
from engine.classify.methods import Arrays, NaiveBayes
from engine.classify.targets import NO, YES, Targets
from engine.crew import Crew

TINY = 1e-12  # stands in for the size of a side that has no documents


def log_shares(vectors: csr_array, memberships: Floats, smoothing: float) -> Floats:
    """ln P(feature | column), from how far each document belongs to each column."""
    counts = vectors.T @ memberships + np.float32(smoothing)
    return np.log(counts) - np.log(counts.sum(axis=0, dtype=float)).astype(np.float32)


def _estimate(vectors: csr_array, yes: Floats, no: Floats | None, smoothing: float) -> Dense:
    weights, biases = log_shares(vectors, yes, smoothing), np.log(yes.sum(axis=0) + TINY)
    if no is None:
        return Dense.of(weights, biases, "softmax")
    weights -= log_shares(vectors, no, smoothing)
    return Dense.of(weights, biases - np.log(no.sum(axis=0) + TINY), "logistic")


def learn(vectors: csr_array, targets: Targets, bayes: NaiveBayes, crew: Crew) -> Dense:
    check_size(vectors.shape[1], len(targets.categories))
    signs, unlabelled = targets.contrasted(), ~targets.judged()
    yes = (signs == YES).astype(np.float32)
    no = None if targets.exclusive else (signs == NO).astype(np.float32)
    model = _estimate(vectors, yes, no, bayes.smoothing)
    for done in range(bayes.em_rounds):
        guesses = model.published(vectors[unlabelled])
        yes[unlabelled] = bayes.em_weight * guesses
        if no is not None:
            no[unlabelled] = bayes.em_weight * (1 - guesses)
        model = _estimate(vectors, yes, no, bayes.smoothing)
        crew.progress(done / bayes.em_rounds)
    crew.progress(1)
    return model


def load(arrays: Arrays, bayes: NaiveBayes) -> Dense:
    return Dense.load(arrays)
