"""A C4.5 tree for each category, over the weights of its most telling words."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.c45 import Node, Table, grow
from engine.classify.linear import Rows, rows_of
from engine.classify.methods import C45, Arrays
from engine.classify.pruning import prune
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.crew import Crew
from engine.vectors.selection import best, chi_square, presence

LEAF = -1


@njit(cache=True, nogil=True)
def _walk(
    vectors: Rows, width: int, tests: Ints, thresholds: Floats, aboves: Ints, nodes: Ints
) -> None:
    """Move each of the (documents, trees) nodes down to its leaf."""
    values, features, bounds = vectors
    document = np.zeros(width, np.float32)
    for row in range(len(nodes)):
        for at in range(bounds[row], bounds[row + 1]):
            document[features[at]] = values[at]
        for tree, node in enumerate(nodes[row]):
            while tests[node] != LEAF:
                node += aboves[node] if document[tests[node]] > thresholds[node] else 1
            nodes[row, tree] = node
        for at in range(bounds[row], bounds[row + 1]):
            document[features[at]] = 0


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees. Each is followed by its branch for weights up to the threshold."""

    roots: Ints
    tests: Ints  # the feature that a node looks at, or LEAF
    cuts: Floats
    aboves: Ints  # how many nodes further on its other branch is
    cases: Ints  # (nodes, 2): the others and the members that arrive

    def _leaves(self, vectors: csr_array) -> Ints:
        nodes = np.tile(self.roots, (vectors.shape[0], 1))
        _walk(rows_of(vectors), vectors.shape[1], self.tests, self.cuts, self.aboves, nodes)
        return nodes

    def scores(self, vectors: csr_array) -> Floats:
        """The share of members in the leaf, doubted as if it held one more case that is none."""
        shares = self.cases[:, 1] / (self.cases.sum(axis=1) + 1)
        return shares.astype(np.float32).take(self._leaves(vectors))

    def published(self, vectors: csr_array) -> Floats:
        shares = self.cases[:, 1] / np.maximum(self.cases.sum(axis=1), 1)
        return shares.take(self._leaves(vectors))

    def paths(self, node: int) -> Iterator[dict[int, bool]]:
        """For each leaf of members beneath a node, the features that must be there or not."""
        if (feature := int(self.tests[node])) == LEAF:
            if self.cases[node, 1] > self.cases[node, 0]:
                yield {}
            return
        absent = {feature: False} if self.cuts[node] == 0 else {}
        yield from ({feature: True} | path for path in self.paths(node + self.aboves[node]))
        yield from (absent | path for path in self.paths(node + 1))

    def arrays(self) -> Arrays:
        return vars(self)


def _flat(node: Node, features: Ints) -> list[tuple[int, float | None, int, Ints]]:
    if not node.branches:
        return [(LEAF, 0.0, 0, node.counts)]
    below, above = (_flat(branch, features) for branch in node.branches)
    return [
        (int(features[node.column]), node.threshold, len(below) + 1, node.counts),
        *below,
        *above,
    ]


def learn(vectors: csr_array, targets: Targets, c45: C45, crew: Crew) -> Forest:
    present, by_feature = presence(vectors), vectors.tocsc()
    can_split = np.flatnonzero(present.sum(axis=0) >= c45.least_cases)
    strengths, trees = chi_square(present[:, can_split], targets.members()), []
    for column in range(len(targets.categories)):
        signs = targets.contrasted(slice(column, column + 1))[:, 0]
        features = can_split[best(strengths[[column]].toarray()[0], c45.candidates)]
        table = Table(by_feature[:, features].toarray(), signs == YES)
        rows = np.flatnonzero(signs != UNKNOWN)
        tree = prune(grow(table, rows, c45.least_cases), table, rows, c45.pruning, c45.raising)
        trees.append(_flat(tree, features))
        crew.progress(len(trees) / len(targets.categories))
    nodes = (node for tree in trees for node in tree)
    return Forest(np.cumsum([0, *map(len, trees[:-1])]), *map(np.array, zip(*nodes, strict=True)))


def load(arrays: Arrays, c45: C45) -> Forest:
    return Forest(*(arrays[one.name] for one in fields(Forest)))
