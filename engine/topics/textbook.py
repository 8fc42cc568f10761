"""The textbook single pass: plain tf-idf, cosine, a fixed threshold, and no sense of time."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.topics.items import Items


class Joins(NamedTuple):
    groups: Ints  # each item's best, numbered in the order of their founding
    further: list[tuple[int, int]]  # an item, and another group that it joined
    cosines: Floats  # of each item with its best group, joined or not
    nearest: Ints  # each item's best group other than `groups`, or -1


def textbook_pass(items: Items, settled: int, threshold: float, joins_all: bool) -> Joins:
    """Group the items in order. Each of the first `settled` is a group already."""
    total, lengths = len(items.days), items.lengths()
    products = items.matrix[settled:] @ items.matrix.T
    groups, cosines, nearest = np.arange(total), np.zeros(total), np.full(total, -1)
    # Every membership so far. A product with a centroid is the sum of those with its members.
    members, homes = np.arange(settled), np.arange(settled)
    squares, founded, further = np.zeros(total), settled, []
    squares[:settled] = lengths[:settled] ** 2
    for item in range(settled, total):
        row = products[item - settled : item - settled + 1].toarray()[0]
        dots = np.bincount(homes, row[members], founded + 1)
        scores = dots / np.sqrt(squares[: founded + 1]).clip(1e-9) / lengths[item]
        cosines[item] = scores.max()
        groups[item] = best = int(scores.argmax()) if cosines[item] > threshold else founded
        scores[best] = 0
        if scores.any():
            nearest[item] = scores.argmax()
        joined = [best, *(np.flatnonzero(scores > threshold).tolist() if joins_all else [])]
        further += [(item, group) for group in joined[1:]]
        squares[joined] += lengths[item] ** 2 + 2 * dots[joined]
        members, homes = np.append(members, [item] * len(joined)), np.append(homes, joined)
        founded += best == founded
    return Joins(groups, further, cosines, nearest)
