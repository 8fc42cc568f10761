"""A clustering held against the categories."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import F

from catalog import rows
from catalog.clusters.outline import Outline
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree

SAMPLE = 20_000  # documents, about


class Comparison(NamedTuple):
    figures: Any  # None if no two categories are among its documents
    table: Counter[tuple[int, int]]  # by category and top-level cluster's position, or -1


def against_categories(outline: Outline, tree: Tree, top_level: bool) -> Comparison:
    """A document counts under the first category in which readers find it."""
    import numpy as np

    from engine.evaluate.clusters import compare

    every = -(-outline.clustering.documents // SAMPLE) or 1
    drawn = outline.clustering.placements.alias(turn=F("document") % every).filter(turn=0)
    leaves = dict(drawn.values_list("document", "leaf"))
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
