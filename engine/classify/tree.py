"""The taxonomy, as far as filing needs it."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Bools, Ints


class Tree:
    def __init__(self, parents: Mapping[int, int | None]) -> None:
        self.ancestors = {category: _above(category, parents) for category in parents}

    def most_specific(self, categories: frozenset[int]) -> frozenset[int]:
        """Those that are in the tree, and above none of the others."""
        known = frozenset(category for category in categories if category in self.ancestors)
        return known.difference(*(self.ancestors[category] for category in known))

    def nesting(self, categories: Ints) -> Bools:
        """Whether the category of each row is an ancestor of that of each column."""
        lines = (list(self.ancestors[category]) for category in categories.tolist())
        return np.column_stack([np.isin(categories, line) for line in lines])


def _above(category: int, parents: Mapping[int, int | None]) -> frozenset[int]:
    line = {category}
    parent = parents[category]
    while parent is not None and parent not in line:
        line.add(parent)
        parent = parents.get(parent)
    return frozenset(line - {category})
