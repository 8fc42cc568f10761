"""One pass in which each item joins the nearest group or founds a new one."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints


@njit(cache=True, nogil=True)
def _pass(
    rows: tuple[Floats, Ints, Ints],
    postings: tuple[Floats, Ints, Ints],
    sizes: Floats,
    days: Floats,
    groups: Ints,
    nearness: Floats,
    threshold: float,
    reach: float,
) -> None:
    (weights, terms, bounds), (amounts, holders, starts) = rows, postings
    dots, size, day = np.zeros(len(days)), np.zeros(len(days)), np.zeros(len(days))
    for item in range(len(days)):
        if groups[item] < 0:
            for entry in range(bounds[item], bounds[item + 1]):
                at = starts[terms[entry]]
                while holders[at] < item:
                    dots[groups[holders[at]]] += weights[entry] * amounts[at]
                    at += 1
            best = item
            for group in range(item):
                if dots[group] > nearness[item] * size[group] * sizes[item]:
                    decay = 1 - abs(days[item] - day[group]) / reach
                    mean = decay * dots[group] / size[group] / sizes[item]
                    if mean > nearness[item]:
                        best, nearness[item] = group, mean
                dots[group] = 0
            groups[item] = best if nearness[item] > threshold else item
        group = groups[item]
        size[group] += sizes[item]
        day[group] += (days[item] - day[group]) * sizes[item] / size[group]


def single_pass(
    matrix: csr_array, sizes: Floats, days: Floats, settled: Ints, threshold: float, reach: float
) -> tuple[Ints, Floats]:
    """Each row's group, named by its first row, and its novelty. The first rows are `settled`."""
    groups = np.append(settled, np.full(len(days) - len(settled), -1))
    nearness, postings = np.zeros(len(days)), matrix.tocsc()
    arrays = [(m.data, m.indices, m.indptr) for m in (matrix, postings)]
    _pass(arrays[0], arrays[1], sizes, days, groups, nearness, threshold, reach)
    return groups, np.clip(1 - nearness, 0, 1)
