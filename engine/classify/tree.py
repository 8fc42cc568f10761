"""The taxonomy, as far as filing needs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Ints


@dataclass(frozen=True)
class Tree:
    parents: Mapping[int, int | None]

    @cached_property
    def ancestors(self) -> dict[int, frozenset[int]]:
        return {category: self._above(category) for category in self.parents}

    def _above(self, category: int) -> frozenset[int]:
        line = {category}
        parent = self.parents[category]
        while parent is not None and parent not in line:
            line.add(parent)
            parent = self.parents.get(parent)
        return frozenset(line - {category})

    def most_specific(self, categories: frozenset[int]) -> frozenset[int]:
        """Those that are in the tree, and above none of the others."""
        known = frozenset(category for category in categories if category in self.parents)
        return known.difference(*(self.ancestors[category] for category in known))

    def array(self) -> Ints:
        """A row for each category and its parent; a root stands as its own parent."""
        pairs = sorted(self.parents.items())
        return np.array([(child, child if parent is None else parent) for child, parent in pairs])

    @classmethod
    def load(cls, array: Ints) -> "Tree":
        return cls({child: None if parent == child else parent for child, parent in array.tolist()})
