"""From items to clusters, whatever the method."""

import heapq
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster import preparing
from engine.cluster.grouping import OUTSIDE, Grouping, Points
from engine.cluster.items import Item, Links
from engine.cluster.model import Model
from engine.cluster.settings import Settings
from engine.cluster.space import Space, members, unit
from engine.cluster.tree import lineage, tidy

NO_LINKS = Links()


class Clustering(NamedTuple):
    parents: Ints  # each cluster's; level by level, and the largest sibling first
    leaves: Ints  # each item's
    closeness: Floats  # each item's cosine with its leaf
    memberships: Floats | None  # (items, top-level clusters)
    vectors: csr_array  # (items, terms), rows of unit length or empty
    model: Model


def _digest(item: Item) -> int:
    return int.from_bytes(blake2b(item.tokens.terms.encode(), digest_size=8).digest())


def sample(items: Iterable[Item], settings: Settings, links: Links = NO_LINKS) -> list[Item]:
    """The linked items and those with the lowest digests, `settings.most` in all."""
    linked = set(chain(*links.together, *links.apart))
    return heapq.nsmallest(
        max(settings.most, len(linked)), items, lambda item: (item.id not in linked, _digest(item))
    )


def cluster(items: Sequence[Item], settings: Settings, links: Links = NO_LINKS) -> Clustering:
    digests = np.array([_digest(item) for item in items], np.uint64)
    _, firsts, places = np.unique(digests, return_index=True, return_inverse=True)
    distinct = [items[at] for at in firsts]
    space, vectors = Space.learn(
        [one.tokens for one in distinct], settings.weighting, settings.count or 1
    )
    kept = np.flatnonzero(np.diff(vectors.indptr))
    chosen = [distinct[at] for at in kept]
    points = Points(vectors[kept], [one.tokens for one in chosen])
    found = preparing.run(points, chosen, settings) if len(kept) > 1 else Grouping(0 * kept)
    labels = np.full(len(distinct), OUTSIDE)
    labels[kept] = found.labels
    parents = (
        np.full(labels.max(initial=-1) + 1, OUTSIDE) if found.parents is None else found.parents
    )
    parents, leaves, _ = tidy(parents, labels[places])
    vectors = vectors[places]
    centroids = unit(lineage(parents) @ (members(leaves, len(parents)) @ vectors))
    closeness = np.zeros(len(items), np.float32)
    for leaf in np.unique(leaves[leaves >= 0]):
        closeness[leaves == leaf] = vectors[leaves == leaf] @ centroids[[leaf]].toarray()[0]
    return Clustering(parents, leaves, closeness, None, vectors, Model(space, parents, centroids))
