"""Growing a C4.5 tree on a table of nominal and continuous columns. Quinlan 1993."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from engine.arrays import Floats, Ints

DEEPEST = 250  # text gives long chains, and Python's stack is short
EPSILON = 1e-9


@dataclass(frozen=True)
class Node:
    counts: Ints  # the cases of each class that arrive here
    column: int = -1
    threshold: float | None = None  # branches: up to it, and above. None: one for each value
    branches: tuple["Node", ...] = ()


def _mixture(counts: Ints) -> Floats:
    """The entropy of each row of counts, times their sum."""
    totals = counts.sum(axis=-1)
    return xlogy(totals, totals) - xlogy(counts, counts).sum(axis=-1)


class Table:
    """Cases and their classes. A nominal column holds 0, 1, 2 and so on.

    Each value of each column is a cell, numbered in order, so that one count over the cases of a
    node judges all of its tests. The cell of a column's least value is left to subtraction.
    """

    def __init__(self, values: Floats, classes: Ints, nominal: Collection[int] = ()) -> None:
        self.columns, self.classes = np.ascontiguousarray(values.T), classes.astype(int)
        self.width = max(self.classes.max(initial=0) + 1, 2)
        levels = [np.unique(column) for column in self.columns]
        self.levels = np.concatenate([[], *levels])
        self.starts = np.cumsum([0, *map(len, levels)])
        self.owner = np.repeat(np.arange(len(levels)), np.diff(self.starts))
        self.is_nominal = np.isin(np.arange(len(levels)), list(nominal))
        cells = np.zeros(self.columns.shape, np.int32)
        for at, (column, own) in enumerate(zip(self.columns, levels, strict=True)):
            raised = np.flatnonzero(column > own[0])
            cells[at, raised] = self.starts[at] + np.searchsorted(own, column[raised])
        self.cells = csr_array(cells).T.tocsr()

    def counts(self, rows: Ints) -> Ints:
        return np.bincount(self.classes[rows], minlength=self.width)

    def split(self, rows: Ints, node: Node) -> list[Ints]:
        """The cases that take each branch of a node's test."""
        values = self.columns[node.column][rows]
        if node.threshold is not None:
            return [rows[values <= node.threshold], rows[values > node.threshold]]
        return [rows[values == level] for level in self._levels(node.column)]

    def _levels(self, column: int) -> Floats:
        return self.levels[self.starts[column] : self.starts[column + 1]]

    def _tally(self, rows: Ints) -> Ints:
        """(cells, classes)."""
        cells, firsts = self.cells[rows], self.starts[:-1]
        keys = cells.data * self.width + self.classes[rows].repeat(np.diff(cells.indptr))
        tally = np.bincount(keys, minlength=len(self.levels) * self.width).reshape(-1, self.width)
        tally[firsts] = self.counts(rows) - np.add.reduceat(tally, firsts)
        return tally

    def best_test(self, rows: Ints, least_cases: int) -> Node | None:
        """The highest gain ratio among the columns whose gain is at least the average."""
        tally, counts, firsts = self._tally(rows), self.counts(rows), self.starts[:-1]
        sizes, total = tally.sum(axis=1), len(rows)
        below = tally.cumsum(axis=0) - self.owner[:, None] * counts
        sides = np.column_stack([below.sum(axis=1), total - below.sum(axis=1)])
        can_cut = (sizes > 0) & (sides.min(axis=1) >= least_cases)
        left = np.where(can_cut, _mixture(below) + _mixture(counts - below), np.inf)
        cuts = np.lexsort((left, self.owner))[firsts]  # each column's cut of highest gain
        left, spread = left[cuts], _mixture(sides[cuts])
        for at in np.flatnonzero(self.is_nominal):
            own = slice(*self.starts[at : at + 2])
            is_possible = np.sum(sizes[own] >= least_cases) >= 2
            left[at] = _mixture(tally[own]).sum() if is_possible else np.inf
            spread[at] = _mixture(sizes[own])

        gains = _mixture(counts) - left
        if gains.max() <= EPSILON:
            return None
        is_good = gains >= gains[np.isfinite(gains)].mean() - EPSILON
        column = int(np.where(is_good, gains / np.maximum(spread, EPSILON), -1).argmax())
        if self.is_nominal[column]:
            return Node(counts, column)
        return Node(counts, column, self._threshold(cuts[column], sizes))

    def _threshold(self, cut: int, sizes: Ints) -> float:
        """The largest value in the whole table that does not pass the middle of the gap."""
        low, high = next(pairwise(self.levels[cut:][sizes[cut:] > 0]))
        levels = self._levels(self.owner[cut])
        return float(levels[levels <= (low + high) / 2].max())


def grow(table: Table, rows: Ints, least_cases: int = 2, depth: int = 0) -> Node:
    leaf = Node(table.counts(rows))
    if np.count_nonzero(leaf.counts) < 2 or depth == DEEPEST or not len(table.columns):
        return leaf
    if not (test := table.best_test(rows, least_cases)):
        return leaf
    branches = [grow(table, own, least_cases, depth + 1) for own in table.split(rows, test)]
    return Node(test.counts, test.column, test.threshold, tuple(branches))
