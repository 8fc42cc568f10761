"""Groups in a graph with more links inside than chance would give. Blondel and others 2008."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.geometry import TINY
from engine.cluster.rows import Arrays, arrays
from engine.cluster.space import members

PASSES = 12
SETTLED = 0.005  # the share of nodes whose moving no longer calls for another pass


@njit(cache=True, nogil=True)
def _move(graph: Arrays, degrees: Floats, labels: Ints, order: Ints, chance: float) -> None:
    """Move each node to the neighbouring group that raises the modularity most."""
    data, indices, indptr = graph
    volumes, links = np.zeros(len(labels)), np.zeros(len(labels))
    for node in order:
        volumes[labels[node]] += degrees[node]
    for _ in range(PASSES):
        moved = 0
        for node in order:
            old = new = labels[node]
            volumes[old] -= degrees[node]
            for at in range(indptr[node], indptr[node + 1]):
                if indices[at] != node:
                    links[labels[indices[at]]] += data[at]
            best = links[old] - chance * degrees[node] * volumes[old]
            for at in range(indptr[node], indptr[node + 1]):
                group = labels[indices[at]]
                gain = links[group] - chance * degrees[node] * volumes[group]
                if links[group] and gain > best:
                    new, best = group, gain
                links[group] = 0
            volumes[new] += degrees[node]
            labels[node] = new
            moved += new != old
        if moved <= SETTLED * len(labels):
            break


def between(graph: csr_array, labels: Ints) -> csr_array:
    """The graph whose nodes are the groups."""
    groups = members(labels, labels.max() + 1)
    return groups @ (graph @ groups.T.tocsr())


def communities(graph: csr_array, resolution: float = 1, seed: int = 0) -> Ints:
    """Labels from 0 for the nodes of a symmetric graph. A higher resolution finds more groups."""
    random, labels = np.random.default_rng(seed), np.arange(graph.shape[0])
    while True:
        size, degrees = graph.shape[0], graph @ np.ones(graph.shape[0])
        groups, chance = np.arange(size), resolution / max(float(degrees.sum()), TINY)
        order = random.permutation(size)
        _move(arrays(graph), degrees, groups, order, chance)
        groups = np.unique(groups, return_inverse=True)[1]
        if groups.max() + 1 == size:
            return labels
        labels, graph = groups[labels], between(graph, groups)


def leak(graph: csr_array, labels: Ints) -> float:
    """The share of the links' weight that runs between groups."""
    crosses = labels.repeat(np.diff(graph.indptr)) != labels[graph.indices]
    return float(graph.data @ crosses / max(graph.data.sum(), TINY))


def modularity(graph: csr_array, labels: Ints) -> float:
    """The share of the links' weight within groups, less what chance would give. Newman 2004."""
    volumes = np.bincount(labels, graph.sum(axis=1))
    shares = volumes / max(volumes.sum(), TINY)
    return 1 - leak(graph, labels) - float(shares @ shares)
