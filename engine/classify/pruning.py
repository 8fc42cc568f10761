"""C4.5's error-based pruning. Quinlan 1993, chapter 4."""

from dataclasses import replace
from functools import lru_cache

from scipy.special import betaincinv

from engine.arrays import Ints
from engine.classify.c45 import Node, Table

SLACK = 0.1  # errors that C4.5 concedes for a smaller tree


@lru_cache(maxsize=100_000)
def error_rate(errors: int, cases: int, confidence: float) -> float:
    """The upper confidence limit of a binomial share, Quinlan's U(E, N)."""
    if errors >= cases:
        return 1.0
    return float(max(betaincinv(errors + 1, cases - errors, 1 - confidence), errors / cases))


def _expected(counts: Ints, confidence: float) -> float:
    cases = int(counts.sum())
    return cases * error_rate(cases - int(counts.max()), cases, confidence)


def prune(
    node: Node, table: Table, rows: Ints, confidence: float = 0.25, raising: bool = True
) -> Node:
    """From the leaves up, a subtree gives way to a leaf or to its largest branch if as good."""

    def expected(node: Node, rows: Ints) -> float:
        if not node.branches:
            return _expected(table.counts(rows), confidence)
        return sum(map(expected, node.branches, table.split(rows, node)))

    def pruned(node: Node, rows: Ints) -> tuple[Node, float]:
        leaf = Node(table.counts(rows))
        as_leaf = _expected(leaf.counts, confidence)
        if not node.branches:
            return leaf, as_leaf
        branches, errors = zip(*map(pruned, node.branches, table.split(rows, node)), strict=True)
        largest = max(branches, key=lambda branch: branch.counts.sum())
        as_tree, as_branch = sum(errors), expected(largest, rows) if raising else as_leaf
        if as_leaf <= min(as_tree, as_branch) + SLACK:
            return leaf, as_leaf
        if as_branch <= as_tree + SLACK:
            return pruned(largest, rows)
        return replace(node, counts=leaf.counts, branches=branches), as_tree

    return pruned(node, rows)[0]
