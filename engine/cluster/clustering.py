"""From items to clusters, whatever the method."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster import preparing
from engine.cluster.constraints import Pairs, Placing, joined
from engine.cluster.geometry import TINY
from engine.cluster.grouping import OUTSIDE, Grouping, Points
from engine.cluster.items import Item, Links
from engine.cluster.model import Model
from engine.cluster.rows import products_with_own
from engine.cluster.sense import Sense, is_mixed
from engine.cluster.settings import Settings
from engine.cluster.space import Space
from engine.cluster.tree import tidy, tops

NO_LINKS = Links()


class Clustering(NamedTuple):
    parents: Ints  # each cluster's; level by level, and the largest sibling first
    leaves: Ints  # each item's
    closeness: Floats  # each item's cosine with its leaf
    memberships: Floats | None  # (items, top-level clusters)
    vectors: csr_array  # (items, features), rows of unit length or empty
    model: Model


def _content(item: Item) -> tuple[Any, ...]:
    """A key that shuffles items by what they say. Its first part is equal for equal texts."""
    terms = item.tokens.terms
    return (
        (crc32(terms.encode()), terms),
        item.tokens,
        item.day,
        item.source,
        sorted(item.categories),
    )


def sample(items: Iterable[Item], settings: Settings, links: Links = NO_LINKS) -> list[Item]:
    """All the linked items, and as many others as the method takes."""
    linked = set(chain(*links.together, *links.apart))
    most = max(settings.most, len(linked))
    return heapq.nsmallest(most, items, lambda item: (item.id not in linked, _content(item)))


def cluster(
    items: Sequence[Item], settings: Settings, links: Links = NO_LINKS, encoder: str = ""
) -> Clustering:
    """`encoder` names the model that gave the items their vectors, if they have any."""
    texts, text_of = _distinct(items)
    copies = np.bincount(text_of)
    # A second copy makes a text's own terms shared ones, so that copies can be a cluster.
    repeated = [texts[at] for at in np.flatnonzero(copies > 1)]
    documents = [item.tokens for item in texts + ([] if settings.weighting else repeated)]
    space, vectors = Space.learn(
        documents, settings.weighting, (settings.count or 1) + len(repeated)
    )
    views: list[tuple[Space | Sense, csr_array]] = [(space, vectors[: len(texts)])]
    is_by_meaning = False
    if texts and all(item.vector for item in texts):
        sense = Sense.learn(texts, encoder)
        is_by_meaning = is_mixed(texts) and not settings.needs_words
        views.insert(0 if is_by_meaning else 1, (sense, sense.vectors(texts)))
    vectors = views[0][1]

    rows = dict(zip((item.id for item in items), text_of.tolist(), strict=True))
    point_of, points = joined(vectors, _known(links.together, rows))
    firsts = [texts[at] for at in np.unique(point_of, return_index=True)[1]]
    found = _grouped(points, firsts, settings, is_by_meaning)
    assert found.parents is not None
    placing = Placing(points, found.labels, found.parents, is_fixed=bool(settings.count))
    placing.admit(np.flatnonzero(np.bincount(point_of) > 1))
    if not settings.count:  # copies that are like nothing else are a cluster of their own
        placing.admit(point_of[(copies > 1) & (np.diff(vectors.indptr) > 0)])
    placing.part([(point_of[one], point_of[other]) for one, other in _known(links.apart, rows)])

    parents, leaves, olds = tidy(placing.parents, placing.labels[point_of][text_of])
    text_leaves = np.empty(len(texts), int)
    text_leaves[text_of] = leaves
    model, *others = (Model.of(*view, parents, text_leaves) for view in views)
    model = replace(model, second=next(iter(others), None))
    closeness = products_with_own(vectors, model.centroids, text_leaves)[text_of]
    memberships = None
    if found.memberships is not None:
        memberships = _memberships(found, placing, olds[parents == OUTSIDE])[point_of[text_of]]
    return Clustering(parents, leaves, closeness, memberships, vectors[text_of], model)


def _distinct(items: Sequence[Item]) -> tuple[list[Item], Ints]:
    """An item for each text, in an order that depends on the texts alone; and each item's place."""
    keys, places = [_content(item) for item in items], np.empty(len(items), int)
    firsts: list[int] = []
    for at in sorted(range(len(items)), key=keys.__getitem__):
        if not firsts or keys[at][0] != keys[firsts[-1]][0]:
            firsts.append(at)
        places[at] = len(firsts) - 1
    return [items[at] for at in firsts], places


def _known(pairs: Pairs, rows: dict[int, int]) -> Pairs:
    return sorted((rows[one], rows[other]) for one, other in pairs if {one, other} <= rows.keys())


def _grouped(
    vectors: csr_array, items: Sequence[Item], settings: Settings, is_by_meaning: bool
) -> Grouping:
    """The method's grouping, with parents in any case, and rows for the items without a feature."""
    kept, labels = np.flatnonzero(np.diff(vectors.indptr)), np.full(len(items), OUTSIDE)
    chosen = [items[at] for at in kept.tolist()]
    points = Points(vectors[kept], [one.tokens for one in chosen], None, is_by_meaning)
    found = preparing.run(points, chosen, settings)
    labels[kept], memberships = found.labels, None
    count = labels.max(initial=OUTSIDE) + 1
    if found.memberships is not None:
        count = found.memberships.shape[1]
        memberships = np.zeros((len(items), count), np.float32)
        memberships[kept] = found.memberships
    parents = np.full(count, OUTSIDE) if found.parents is None else found.parents
    return Grouping(labels, parents, memberships)


def _memberships(found: Grouping, placing: Placing, kept: Ints) -> Floats:
    """In the `kept` top-level clusters. A point that people moved belongs wholly where it is."""
    assert found.memberships is not None
    shares = np.zeros((len(found.labels), len(placing.parents)), np.float32)
    shares[:, np.flatnonzero(placing.parents == OUTSIDE)[: found.memberships.shape[1]]] = (
        found.memberships
    )
    moved = np.flatnonzero(placing.labels != found.labels)
    shares[moved] = 0
    shares[moved, tops(placing.parents)[placing.labels[moved]]] = 1
    shares = shares[:, kept]
    return shares / np.maximum(shares.sum(axis=1, keepdims=True), TINY)
