"""What the methods that take one example at a time have in common."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.dense import Dense, check_size
from engine.classify.linear import Rows, rows_of
from engine.classify.methods import ExponentiatedGradient, WidrowHoff
from engine.classify.targets import Targets
from engine.crew import Crew

Kernel = Callable[[Rows, Ints, Ints, int], Floats]  # vectors, order, signs, features: weights


def learn_each(
    kernel: Kernel,
    vectors: csr_array,
    targets: Targets,
    method: WidrowHoff | ExponentiatedGradient,
    crew: Crew,
) -> Dense:
    (examples, features), width = vectors.shape, len(targets.categories)
    check_size(features, width)
    arrange = np.random.default_rng(0).permutation if method.shuffle else np.arange
    order = np.concatenate([arrange(examples) for _ in range(method.passes)])
    rows, signs = rows_of(vectors), np.ascontiguousarray(targets.contrasted().T)
    weights = crew.map(lambda column: kernel(rows, order, signs[column], features), range(width))
    return Dense.of(np.column_stack(weights))
