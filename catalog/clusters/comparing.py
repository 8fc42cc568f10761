"""A clustering held against the categories."""

from collections import Counter
from itertools import chain
from typing import Any, NamedTuple

from catalog import rows
from catalog.clusters.outline import Outline
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.lots import LOTS

SAMPLE = 10_000  # documents, about


class Comparison(NamedTuple):
    figures: Any  # None if no two categories are among its documents
    table: Counter[tuple[int, int]]  # by category and top-level cluster's position, or -1


def against_categories(outline: Outline, tree: Tree, top_level: bool) -> Comparison:
    """A document counts under the first category in which readers find it."""
    import numpy as np

    from engine.evaluate.clusters import compare

    share = SAMPLE / max(outline.total, SAMPLE)
    outliers = outline.clustering.placements.filter(leaf=None, lot__lt=share * LOTS)
    drawn = (
        some.values_list("document", "leaf") for some in (outline.sample(None, share), outliers)
    )
    leaves = dict(chain(*drawn))
    tops: dict[int | None, int] = {at: outline.lineage(at)[0].position for at in outline.clusters}
    pairs = [
        (tree.lineages[one.categories[0]][0 if top_level else -1], tops.get(leaves[pk], -1))
        for chunk in rows.chunked(leaves)
        for pk, one in standings(tree, chunk).items()
        if one.categories and one.categories[0] in tree.lineages
    ]
    if len({category for category, _ in pairs}) < 2:
        return Comparison(None, Counter())
    return Comparison(compare(*np.array(pairs).T), Counter(pairs))
