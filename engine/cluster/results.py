"""Group one list of search results, in a few milliseconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from engine.cluster.candidates import opening
from engine.cluster.names import Texts, name_clusters
from engine.text.tokens import Tokens
from engine.vectors.counts import count_terms

OPENING = 400  # characters of a result's terms


class Group(NamedTuple):
    name: str
    positions: list[int]


def group_results(
    documents: Sequence[Tokens], query: Tokens, texts: Texts | None = None
) -> list[Group]:
    """The largest first. A result that resembles no other is in none."""
    if len(documents) < 2:
        return []
    documents = [one._replace(terms=opening(one.terms, OPENING)) for one in documents]
    counts = count_terms([*documents, query], 2).matrix.toarray()
    counts = counts[:-1, counts[-1] == 0]
    vectors = np.log1p(counts) * np.log((len(counts) + 1) / (counts > 0).sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    cosines = squareform(vectors @ vectors.T, checks=False).clip(0, 1)
    labels = fcluster(linkage(1 - cosines, "average"), 1 - max(cosines.mean(), 0.01), "distance")
    groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    groups = sorted((group for group in groups if group[1:]), key=lambda g: (-len(g), g))
    leaves = np.full(len(documents), -1)
    for leaf, group in enumerate(groups):
        leaves[group] = leaf
    parents, known = np.full(len(groups), -1), frozenset(query.terms.split())
    names = name_clusters(documents, leaves, parents, np.ones(len(leaves)), texts, known=known)
    return [Group(name.text, group) for name, group in zip(names, groups, strict=True)]
