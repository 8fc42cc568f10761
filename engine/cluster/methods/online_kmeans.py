"""Online spherical k-means: the winning centre c becomes c + ηx, at unit length. Zhong 2005."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.geometry import directions, nearest, sums, unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import OnlineKmeans

FALL = 0.01  # the last learning rate, as a share of the first
LONGEST = 1e100  # a centre is scaled back only before its square would overflow


@njit(cache=True, nogil=True)
def learn(
    data: Floats, indices: Ints, indptr: Ints, centres: Floats, order: Ints, rates: Floats
) -> None:
    """Move the unit columns of `centres`. Within a pass only their lengths are kept up to date."""
    count = centres.shape[1]
    lengths, products = np.ones(count), np.empty(count)
    for step, row in enumerate(order):
        products[:] = 0
        for at in range(indptr[row], indptr[row + 1]):
            for cluster in range(count):
                products[cluster] += data[at] * centres[indices[at], cluster]
        best, rate = (products / lengths).argmax(), rates[step]
        for at in range(indptr[row], indptr[row + 1]):
            centres[indices[at], best] += rate * lengths[best] * data[at]
        growth = 1 + 2 * rate * products[best] / lengths[best] + rate * rate
        lengths[best] *= np.sqrt(max(growth, 1e-12))
        if lengths[best] > LONGEST:
            centres[:, best] /= lengths[best]
            lengths[best] = 1
    centres /= lengths


def group(points: Points, count: int, method: OnlineKmeans) -> Grouping:
    rows, random = csr_array(directions(points), dtype=np.float32), np.random.default_rng(0)
    size = rows.shape[0]
    # Each centre starts as the mean of a random share, so that none is too remote ever to win.
    start = unit(sums(rows, random.permutation(size) % count))
    centres = start.T.astype(np.float64).toarray(order="C")
    for done in range(method.passes):
        rates = method.rate * FALL ** ((done + np.arange(size) / size) / method.passes)
        learn(rows.data, rows.indices, rows.indptr, centres, random.permutation(size), rates)
    return Grouping(nearest(rows @ centres.astype(np.float32)))
