"""Putting documents into a clustering that exists, and the pipeline's stage that does so."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from catalog import rows
from catalog.clusters.models import Clustering, Placement, Size
from catalog.corpus import blobs, changelog
from catalog.corpus.batch import Batch
from catalog.corpus.models import Document
from catalog.meaning import encoding
from engine.cluster.items import Item
from engine.lots import lot_of

if TYPE_CHECKING:
    from engine.cluster.maps import Map
    from engine.cluster.model import Assigned, Model

PARTS = ("model", "map")
STAYING = 0.7  # of its former closeness, which a corrected document keeps


class Place(NamedTuple):
    document: int
    leaf: int | None
    closeness: float
    x: float
    y: float
    is_sampled: bool = False
    memberships: dict[int, float] | None = None


def places(items: Sequence[Item], found: Any, model: "Model", chart: "Map") -> list[Place]:
    """`found` has the items' leaves, closeness and vectors."""
    spots = chart.place(model.centroids, found.vectors, found.leaves, found.closeness)
    columns = items, found.leaves.tolist(), found.closeness.tolist(), spots.tolist()
    return [
        Place(item.id, leaf if leaf >= 0 else None, closeness, spot.real, spot.imag)
        for item, leaf, closeness, spot in zip(*columns, strict=True)
    ]


@lru_cache(maxsize=2)
def _load(clustering: Clustering, corpus: UUID) -> tuple["Model", "Map"]:
    """The corpus is part of the key because a restored database can use an id again."""
    from engine.cluster.maps import Map
    from engine.cluster.model import Model

    model, chart = (blobs.read(clustering.corpus, clustering.blob(part)) for part in PARTS)
    return Model.load(model), Map.load(chart)


def assign(clustering: Clustering, items: Sequence[Item]) -> list[Place]:
    if not items:
        return []
    model, chart = _load(clustering, clustering.corpus.uuid)
    return places(items, _assigned(model, items), model, chart)


def _assigned(model: "Model", items: Sequence[Item]) -> "Assigned":
    """The vectors of one model of meaning say nothing to a clustering that was made by another."""
    if model.encoder not in ("", encoding.model_name()):
        items = [item._replace(vector=b"") for item in items]
    return model.assign(items)


def store(clustering: Clustering, found: Iterable[Place], replacing: Sequence[int]) -> None:
    """In a transaction. Of those documents, any that were deleted meanwhile are passed over."""
    changelog.lock(clustering.corpus)  # against a deletion, which would leave the sizes wrong
    ids = rows.among(replacing)
    present = set(Document.objects.filter(pk__in=ids).values_list("pk", flat=True))
    Clustering.objects.filter(pk=clustering.pk).drop(replacing)
    kept = [one for one in found if one.document in present]
    values = (
        (clustering.pk, lot_of(one.document), *one[:-1], one.memberships and json.dumps(one[-1]))
        for one in kept
    )
    rows.insert(Placement, ["clustering", "lot", *Place._fields], values)
    Size.add(Counter((clustering.pk, one.leaf) for one in kept))


def join_clusters(batch: Batch) -> None:
    clustering = Clustering.objects.current(batch.corpus)
    batch.conditions.append(lambda: Clustering.objects.current(batch.corpus) == clustering)
    if clustering:
        originals = [entry for entry in batch.entries if not entry.duplicate_of]
        items = [
            Item(e.id, e.tokens, e.source, e.day, frozenset(e.categories), e.vector)
            for e in originals
        ]
        staying = _staying(clustering, items)
        found = assign(clustering, [item for item in items if item.id not in staying])
        moving = [pk for pk in batch.ids if pk not in staying]
        batch.writes.append(lambda: store(clustering, found, moving))


def _staying(clustering: Clustering, items: Sequence[Item]) -> set[int]:
    """Edited documents that are about as close to their cluster as before, or that were paired."""
    placed = clustering.placements.filter(document__in=rows.among(item.id for item in items))
    found = placed.exclude(leaf=None).values_list("document", "leaf", "closeness")
    if not (former := {pk: (leaf, closeness) for pk, leaf, closeness in found}):
        return set()
    edited = [item for item in items if item.id in former]
    model, _ = _load(clustering, clustering.corpus.uuid)
    centroids = model.centroids[[former[item.id][0] for item in edited]]
    now = _assigned(model, edited).vectors.multiply(centroids).sum(axis=1).tolist()
    paired = set(chain.from_iterable(clustering.corpus.pairings.values_list("first", "second")))
    return {
        item.id
        for item, closeness in zip(edited, now, strict=True)
        if item.id in paired or closeness > STAYING * former[item.id][1]
    }
