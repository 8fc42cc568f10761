"""Cluster a file, and measure the clusters against its group column or its categories."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from catalog.intake.records import Record
from engine.cluster.items import Item
from engine.cluster.settings import MOST_CLUSTERS, Settings, all_options
from engine.options import add_options
from portal.management.evaluation.replay import in_order
from portal.management.evaluation.source import BATCH, Source, group_of, is_tested
from portal.management.verb import given_of

if TYPE_CHECKING:
    from engine.arrays import Ints


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, all_options())


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate.clusters import compare
    from engine.evaluate.labelled import first_copies

    given = given_of(all_options(), options)
    settings = Settings.of(given)
    records, days = in_order(source.records())
    items, classes = _items(source, records, days), _classes(records)
    firsts, scored, gold = first_copies([i.tokens for i in items]), [*classes], [*classes.values()]
    if not classes:
        return _clustered(items, firsts, settings)[1]
    is_fixed = settings.count or settings.has_own_stop
    true = min(len(set(gold)), MOST_CLUSTERS)
    counted = settings if is_fixed else Settings.of(given | {"clusters": true})
    labels, shape = _clustered(items, firsts, counted)
    free = Settings.of(given | {"clusters": None})
    own, own_shape = (labels, shape) if free == counted else _clustered(items, firsts, free)
    figures = compare(gold, labels[scored])
    return {
        **shape,
        "scored": len(gold),
        "classes": len(figures.classes),
        **{name: round(value, 4) for name, value in figures.scores().items()},
        "own_count": own_shape["clusters"],
        "ari_own_count": round(compare(gold, own[scored]).ari, 4),
        "table": {
            name: {str(one): n for one, n in zip(figures.clusters, row, strict=True) if n}
            for name, row in zip(figures.classes, figures.table.tolist(), strict=True)
        },
    }


def _items(source: Source, records: list[Record], days: list[float]) -> list[Item]:
    paths = sorted({path for record in records for path in record.categories})
    ids = {path: at for at, path in enumerate(paths)}
    return [
        Item(
            at, tokens, one.fields.get("source", ""), day, frozenset(ids[p] for p in one.categories)
        )
        for at, (one, tokens, day) in enumerate(
            zip(records, source.tokens(records), days, strict=True)
        )
    ]


def _classes(records: list[Record]) -> dict[int, str]:
    """By place, for the documents that have one and are not for training."""
    groups = {at: group for at, group in enumerate(map(group_of, records)) if group}
    groups = groups or {at: one.categories[0] for at, one in enumerate(records) if one.categories}
    return {at: name for at, name in groups.items() if is_tested(records[at])}


def _clustered(
    items: list[Item], firsts: list[int], settings: Settings
) -> tuple["Ints", dict[str, Any]]:
    """Each item's top-level cluster, shared by its copies, and the figures that need no class."""
    import numpy as np

    from engine.cluster.clustering import cluster, sample
    from engine.cluster.grouping import OUTSIDE
    from engine.cluster.tree import tops
    from engine.evaluate.clusters import silhouette

    chosen = sample([items[at] for at in sorted(set(firsts))], settings)
    found, leaves = cluster(chosen, settings), np.full(len(items), OUTSIDE)
    leaves[[item.id for item in chosen]] = found.leaves
    rest = sorted(set(firsts) - {item.id for item in chosen})
    for start in range(0, len(rest), BATCH):
        places = rest[start : start + BATCH]
        leaves[places] = found.model.assign([items[at] for at in places]).leaves
    top = np.append(tops(found.parents), OUTSIDE)
    labels, width = top[leaves[firsts]], silhouette(found.vectors, top[found.leaves])
    return labels, {
        "documents": len(items),
        "clusters": int((found.parents == OUTSIDE).sum()),
        "outliers": int((labels == OUTSIDE).sum()),
        "silhouette": width and round(width, 4),
    }
