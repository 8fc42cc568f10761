"""How good a clustering is: against people's classes, or by its own shape."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from engine.arrays import Ints
from engine.cluster.grouping import OUTSIDE
from engine.cluster.space import members, unit

AT_ONCE = 4_000_000  # pairs of a document and a cluster whose distances are held together


class Figures(NamedTuple):
    purity: float
    entropy: float  # of the classes within a cluster, in bits; lower is better
    f_measure: float
    nmi: float
    ari: float
    classes: list[Any]  # the table's rows, in order
    clusters: list[int]  # its columns, in order; the outliers share the column OUTSIDE
    table: Ints

    def scores(self) -> dict[str, float]:
        names = ("purity", "entropy", "f_measure", "nmi", "ari")
        return {name: getattr(self, name) for name in names}


def compare(classes: Sequence[Any] | Ints, clusters: Sequence[int] | Ints) -> Figures:
    """From one class and one cluster for each document. An outlier is a cluster of its own."""
    if not 0 < len(classes) == len(clusters):
        raise ValueError("there must be a class and a cluster for each of one or more documents")
    names, rows = np.unique(classes, return_inverse=True)
    ids, columns = np.unique(clusters, return_inverse=True)
    table = np.bincount(rows * len(ids) + columns, minlength=len(names) * len(ids))
    table, total = table.reshape(len(names), len(ids)), len(rows)
    inside, lone = table[:, ids != OUTSIDE], table[:, ids == OUTSIDE].sum(axis=1)
    class_sizes, sizes, outliers = table.sum(axis=1), inside.sum(axis=0), int(lone.sum())

    def bits(counts: Ints, singles: int = outliers) -> float:
        return float((entr(counts / total).sum() + singles * entr(1 / total)) / np.log(2))

    def pairs(counts: Ints) -> int:
        return int((counts * (counts - 1) // 2).sum())

    apart, joint = bits(class_sizes, 0) + bits(sizes), bits(inside)
    chance = pairs(class_sizes) * pairs(sizes) / max(total * (total - 1) // 2, 1)
    best = (pairs(class_sizes) + pairs(sizes)) / 2
    matches = (2 * inside / (class_sizes[:, None] + sizes)).max(axis=1, initial=0)
    matches = np.maximum(matches, 2 * (lone > 0) / (class_sizes + 1))
    return Figures(
        purity=float(inside.max(axis=0).sum() + outliers) / total,
        entropy=max(joint - bits(sizes), 0.0),
        f_measure=float(matches @ class_sizes) / total,
        nmi=max(2 * (apart - joint) / apart, 0.0) if apart else 1.0,
        ari=(pairs(inside) - chance) / (best - chance) if best != chance else 1.0,
        classes=names.tolist(),
        clusters=ids.tolist(),
        table=table,
    )


def silhouette(vectors: csr_array, labels: Sequence[int] | Ints) -> float | None:
    """The mean silhouette by cosine distance, outliers aside; None with fewer than two clusters.

    The mean cosine with a cluster's documents is the product with their mean, so no pair is needed.
    """
    kept = np.flatnonzero(np.asarray(labels) != OUTSIDE)
    _, own, sizes = np.unique(np.asarray(labels)[kept], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    rows = unit(csr_array(vectors)[kept])
    totals, step, whole = (members(own, len(sizes)) @ rows).T.tocsr(), AT_ONCE // len(sizes), 0.0
    for first in range(0, len(kept), step):
        part, homes = rows[first : first + step], own[first : first + step]
        products, places = (part @ totals).toarray().astype(float), np.arange(len(homes))
        others = sizes[homes] - 1
        within = 1 - (products[places, homes] - (part * part).sum(axis=1)) / np.maximum(others, 1)
        products[places, homes] = -np.inf
        between = 1 - (products / sizes).max(axis=1)
        wider = np.maximum(within, between)
        counts = (others > 0) & (wider > 1e-5)  # below that, equal vectors differ by rounding
        whole += ((between - within)[counts] / wider[counts]).sum()
    return float(np.clip(whole / len(kept), -1, 1))
