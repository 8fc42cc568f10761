"""Kohonen's batch map, whose cells are then grouped. Vesanto and Alhoniemi 2000."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from engine.arrays import Floats, Ints
from engine.cluster.geometry import TINY, directions, features
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import Som
from engine.cluster.methods.bisecting import exactly
from engine.cluster.space import members

CELLS = 5  # times the root of the number of documents: the SOM Toolbox's rule
LAST_RADIUS = 0.7  # in cells, of the Gaussian neighbourhood


def group(points: Points, count: int, method: Som) -> Grouping:
    rows = features(points)
    side = method.side or math.ceil(math.sqrt(max(CELLS * math.sqrt(len(rows)), count)))
    return Grouping(exactly(directions(points), cells(rows, side, method.passes), count))


def cells(rows: Floats, side: int, passes: int) -> Ints:
    """Each row's cell on a square map, numbered line by line."""
    from sklearn.metrics import pairwise_distances_argmin

    grid = np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2
    apart = cdist(grid, grid, "sqeuclidean")
    # It starts flat, along the two principal axes.
    _, strengths, axes = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    plane = axes[:2] * strengths[:2, None] / math.sqrt(len(rows))
    prototypes = rows.mean(axis=0) + (2 * grid / side)[:, : len(plane)] @ plane
    for radius in np.geomspace(max(side / 2, LAST_RADIUS), LAST_RADIUS, passes):
        held = members(pairwise_distances_argmin(rows, prototypes), len(grid))
        pull = np.exp(-apart / (2 * radius**2))
        prototypes = pull @ (held @ rows) / np.maximum(pull @ held.sum(axis=1), TINY)[:, None]
    return pairwise_distances_argmin(rows, prototypes)
