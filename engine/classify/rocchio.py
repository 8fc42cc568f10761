"""Rocchio: a prototype for each category, with negative weights set to 0. Lewis et al. 1996."""

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.classify.knn import Likeness
from engine.classify.methods import Arrays, Rocchio
from engine.classify.targets import NO, YES, Targets
from engine.crew import Crew


def learn(vectors: csr_array, targets: Targets, rocchio: Rocchio, crew: Crew) -> Likeness:
    def prototype(column: int) -> csr_array:
        signs = targets.contrasted(slice(column, column + 1))[:, 0]
        shares = np.zeros(len(signs), np.float32)
        for sign, weight in ((YES, rocchio.beta), (NO, -rocchio.gamma)):
            shares[signs == sign] = weight / max(np.sum(signs == sign), 1)
        shares[np.flatnonzero(signs == YES)[:1]] += rocchio.alpha
        return csr_array(np.maximum(shares @ vectors, 0)[None])

    prototypes = vstack(crew.map(prototype, range(len(targets.categories))))
    return Likeness(rocchio.measure, prototypes.T.tocsr())


def load(arrays: Arrays, rocchio: Rocchio) -> Likeness:
    return Likeness.load(arrays, rocchio.measure)
