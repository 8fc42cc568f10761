"""A hierarchy of clusters, as each cluster's parent and each document's cluster."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Ints
from engine.cluster.grouping import OUTSIDE


def lineage(parents: Ints) -> csr_array:
    """(clusters, clusters): 1 where the row is the column, or one of its ancestors."""
    count = len(parents)
    rows, columns = [np.arange(count)], [np.arange(count)]
    while (has_parent := parents[rows[-1]] != OUTSIDE).any():
        rows.append(parents[rows[-1][has_parent]])
        columns.append(columns[-1][has_parent])
    places = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    return csr_array((np.ones(len(places[0]), np.float32), places), (count, count))


def is_leaf(parents: Ints) -> Bools:
    return ~np.isin(np.arange(len(parents)), parents)


def tops(parents: Ints) -> Ints:
    """Each cluster's top-level ancestor, or itself."""
    found = np.arange(len(parents))
    while (has_parent := parents[found] != OUTSIDE).any():
        found[has_parent] = parents[found[has_parent]]
    return found


def tidy(parents: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    """New parents, new labels, and the old number of each new cluster.

    Empty clusters go, an only child merges with its parent, and documents that sit beside
    subclusters get a leaf of their own. The order is level by level, the largest sibling first.
    """
    count = len(parents)
    own = np.bincount(labels[labels != OUTSIDE], minlength=count)
    sizes = lineage(parents) @ own
    # A part of a cluster is a subcluster, or its own documents: (size, cluster, is_own).
    parts: dict[int, list[tuple[float, int, bool]]] = {at: [] for at in range(OUTSIDE, count)}
    for at in np.flatnonzero(sizes).tolist():
        parts[parents[at]].append((sizes[at], at, False))
        if own[at]:
            parts[at].append((own[at], at, True))
    new_parents: list[int] = []
    olds, leaves = [], np.full(count + 1, OUTSIDE)
    waiting = [(OUTSIDE, parts[OUTSIDE])]
    for parent, siblings in waiting:
        for _, old, is_own in sorted(siblings, key=lambda part: -part[0]):
            olds.append(old)
            while not is_own and len(parts[old]) == 1:
                _, old, is_own = parts[old][0]
            if is_own:
                leaves[old] = len(new_parents)
            else:
                waiting.append((len(new_parents), parts[old]))
            new_parents.append(parent)
    return np.array(new_parents, int), leaves[labels], np.array(olds, int)
