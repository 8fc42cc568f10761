"""Documents, events and topics in the one form that both levels work on."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.topics.centroids import add_up


class Items(NamedTuple):
    """Each row is the sum of `size` documents' vectors."""

    matrix: csr_array
    sizes: Floats
    days: Floats
    runs_on: bool = False  # whether a group's day is its latest member's, rather than their mean

    def gather(self, groups: Ints) -> "Items":
        """The sum of each group. Groups are numbered from 0."""
        sizes = np.bincount(groups, self.sizes).astype(float)
        days = np.full(len(sizes), -np.inf)
        np.maximum.at(days, groups, self.days)
        if not self.runs_on:  # as an offset, so that equal days have exactly that mean
            days += np.bincount(groups, self.sizes * (self.days - days[groups])) / sizes.clip(1)
        return Items(add_up(self.matrix, groups), sizes, days, self.runs_on)

    def take(self, rows: Ints) -> "Items":
        return Items(self.matrix[rows], self.sizes[rows], self.days[rows], self.runs_on)

    def lengths(self) -> Floats:
        squares = (self.matrix.data**2, self.matrix.indices, self.matrix.indptr)
        return np.sqrt(csr_array(squares, shape=self.matrix.shape).sum(axis=1)).clip(1e-9)
