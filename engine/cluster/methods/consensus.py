"""Evidence accumulation: many runs of k-means vote on each pair. Fred and Jain 2005."""

import numpy as np
from scipy.sparse import vstack

from engine.cluster.geometry import directions, pairwise
from engine.cluster.grouping import Grouping, Points
from engine.cluster.kmeans import kmeans
from engine.cluster.methods import Consensus
from engine.cluster.methods.agglomerative import joined
from engine.cluster.space import members

FINEST = 2  # times the count; runs of different counts err in different ways


def group(points: Points, count: int, method: Consensus) -> Grouping:
    rows = directions(points)
    counts = np.linspace(count, min(FINEST * count, rows.shape[0]), method.runs).astype(int)
    runs = [members(kmeans(rows, parts, seed), parts) for seed, parts in enumerate(counts)]
    # The cosine of two documents' votes is the share of the runs that put them together.
    return Grouping(joined(pairwise(vstack(runs).T.tocsr(), "cosine"), "average", count))
