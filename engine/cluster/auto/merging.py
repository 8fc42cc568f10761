"""Merge groups two at a time, by what their totals and their links say of them."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.cluster.auto.communities import between
from engine.cluster.geometry import TINY
from engine.cluster.space import members

SAME = 0.7  # of the mean cosine within two groups, which that between them must reach to be one
LUCK = 0.5  # lowers that for small groups, which were picked for looking alike


class Groups:
    """Each measure tells how well one group would go with each of the others."""

    def __init__(self, vectors: csr_array, graph: csr_array, labels: Ints) -> None:
        self.sizes = np.bincount(labels).astype(float)
        totals = members(labels, len(self.sizes)) @ vectors
        self.products = (totals @ totals.T).toarray().astype(float)
        self.links = between(graph, labels).toarray().astype(float)
        self.volumes = self.links.sum(axis=1)
        self.with_mean = self.products.sum(axis=1) / len(labels)
        self.mean_square = self.with_mean.sum() / len(labels)

    def cohesion(self, one: int) -> Floats:
        """The change in what k-means raises. It favours groups of even size."""
        squares = self.products.diagonal()
        merged = np.sqrt(np.maximum(squares[one] + squares + 2 * self.products[one], 0))
        return merged - np.sqrt(squares) - np.sqrt(squares[one])

    def correlation(self, one: int) -> Floats:
        """The cosine of two centres as seen from the mean of all documents, whatever their size."""
        sizes, with_mean = self.sizes, self.with_mean / self.sizes
        squares = self.products.diagonal() / sizes**2 - 2 * with_mean + self.mean_square
        products = self.products[one] / (sizes[one] * sizes) - with_mean[one] - with_mean
        return (products + self.mean_square) / np.sqrt(np.maximum(squares[one] * squares, TINY))

    def kinship(self, one: int) -> Floats:
        """High if two groups both use the same words and are each other's neighbours.

        It is 1 if their members are nearly as like each other's as their own, as chance halves are.
        """
        shared = self.links[one] / np.sqrt(np.maximum(self.volumes[one] * self.volumes, TINY))
        sizes = self.sizes
        within = np.maximum(self.products.diagonal() - sizes, 0) / np.maximum(sizes**2 - sizes, 1)
        across = self.products[one] / (sizes[one] * sizes)
        share = SAME - LUCK / np.sqrt(np.minimum(sizes[one], sizes))
        is_same = across > share * np.sqrt(within[one] * within)
        return np.where(is_same, 1, np.sqrt(shared * np.maximum(self.correlation(one), 0)))

    def absorb(self, one: int, other: int) -> None:
        for table in (self.products, self.links):
            table[:, one] += table[:, other]
        for values in (self.products, self.links, self.sizes, self.volumes, self.with_mean):
            values[one] += values[other]


Measure = Callable[[Groups, int], Floats]


def merge(groups: Groups, measure: Measure, count: int = 1, least: float = -np.inf) -> Ints:
    """Each group's new label, once `count` are left or no pair measures `least`."""
    size = len(groups.sizes)
    owners, scores = np.arange(size), np.array([measure(groups, one) for one in range(size)])
    np.fill_diagonal(scores, -np.inf)
    for _ in range(size - count):
        one, other = divmod(int(scores.argmax()), size)
        if scores[one, other] < least:
            break
        groups.absorb(one, other)
        owners[owners == other] = one
        scores[other] = scores[:, other] = -np.inf
        is_gone = np.isinf(scores[one])
        scores[one] = scores[:, one] = np.where(is_gone, -np.inf, measure(groups, one))
    return np.unique(owners, return_inverse=True)[1]
