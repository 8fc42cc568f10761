"""Scores from what documents mean: ridge regression on their vectors, and the nearest examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.methods import Arrays
from engine.classify.targets import Targets
from engine.vectors.meaning import compact
from engine.vectors.similarity import unit

RIDGE = 1.0  # on public sets in three languages, half and twice as much do about as well
NAME_WORTH = 3  # of a category's wording, in examples
# What a category loses for each unit of cosine by which its nearest example is not the nearest of
# all. In cross-validation on SIB-200 that gains a point; twice as much gains little more.
DISTANCE = 1.0
MOST_EXEMPLARS = 8000  # which take 3 MB in a stored model
AT_ONCE = 1000  # documents compared with them, which bounds memory

# Shares of held-out members that lie below each degree of nearness, and the cosines between which
# it is kept: unrelated texts reach the first by chance, and near copies must not raise the bar.
NEAR_SHARE, NEAR_BOUNDS = 0.05, (0.25, 0.5)
CLOSE_SHARE, CLOSE_BOUNDS = 0.25, (0.35, 0.6)


class Vectors(NamedTuple):
    """Unit rows, all from the model that is named."""

    model: str
    examples: Floats
    wordings: dict[int, Floats]  # of each category
    unlabelled: Floats


def _extended(vectors: Floats) -> Floats:
    """With a column for the bias. A row of zeros stays one."""
    return np.column_stack([vectors, vectors.any(axis=1)])


def _weights(gram: Floats, sums: Floats, sizes: Floats) -> Floats:
    """Least squares hardly explains a rare category, so half of that shortfall is made up."""
    weights = np.linalg.solve(gram, sums.T)
    explained = np.sum(weights * sums.T, axis=0) / np.maximum(sizes, 1)
    return (weights / np.sqrt(np.maximum(explained, 1e-4))).astype(np.float32)


def _exemplars(members: csr_array) -> Ints:
    """The categories take turns to name their latest members."""
    by_category = members.tocsc()
    ends = np.repeat(by_category.indptr[1:], np.diff(by_category.indptr))
    rows = by_category.indices[np.argsort(ends - np.arange(len(ends)), kind="stable")]
    return rows[np.sort(np.unique(rows, return_index=True)[1])[:MOST_EXEMPLARS]]


def _sensed(vectors: Floats, weights: Floats, exemplars: Floats, owners: Ints) -> "Sensing":
    """`owners` has a column of an exemplar and its category for each yes, in category order."""
    scores, nearness = _extended(vectors) @ weights, np.zeros(len(vectors), np.float32)
    categories, starts = np.unique(owners[1], return_index=True)
    for first in range(0, len(vectors) * bool(len(starts)), AT_ONCE):
        part = slice(first, first + AT_ONCE)
        nearest = np.zeros_like(scores[part])
        cosines = (exemplars @ vectors[part].T)[owners[0]]
        nearest[:, categories] = np.maximum.reduceat(cosines, starts).T
        nearness[part] = nearest.max(axis=1, initial=0)
        scores[part] -= DISTANCE * (nearness[part, None] - nearest)
    return Sensing(scores.astype(np.float32), nearness)


def _owners(members: csr_array) -> Ints:
    return np.array(members.T.tocsr().nonzero()[::-1], np.int32)


def _rounded(vectors: Floats) -> Floats:
    """As they will be stored, so that a saved model files as a fresh one does."""
    return unit(compact(vectors).astype(np.float32))


class Sensing(NamedTuple):
    scores: Floats  # (documents, categories)
    nearness: Floats  # the cosine with the nearest exemplar


@dataclass(frozen=True)
class Sense:
    weights: Floats  # (dimensions + 1, categories)
    exemplars: Floats
    owners: Ints  # the categories of the exemplars
    near: float  # a document that is less near than this is off topic
    close: float  # one as near as this is on topic, whatever its words

    @classmethod
    def learn(
        cls, vectors: Vectors, targets: Targets, folds: Ints, tested: Ints
    ) -> tuple["Sense", Sensing]:
        """With what the `tested` examples get from the other folds."""
        rows, members = vectors.examples, targets.members()
        blank = np.zeros(rows.shape[1], np.float32)
        names = np.array([vectors.wordings.get(one, blank) for one in targets.categories.tolist()])
        names = _extended(names)
        is_taught, kept = targets.complete | (members.sum(axis=1) > 0), _exemplars(members)

        def totals(chosen: Ints) -> list[Floats]:
            own, theirs = _extended(rows[chosen]), members[chosen]
            return [(own.T @ own).astype(np.float64), theirs.T @ own, theirs.sum(axis=0)]

        parts = {k: totals(np.flatnonzero(is_taught & (folds == k))) for k in np.unique(folds)}
        prior = [
            NAME_WORTH * names.T @ names + RIDGE * np.eye(names.shape[1]),
            NAME_WORTH * names,
            NAME_WORTH * names.any(axis=1),
        ]

        def without(fold: int | None) -> Floats:
            others = (part for k, part in parts.items() if k != fold)
            return _weights(*(np.sum(terms, axis=0) for terms in zip(prior, *others, strict=True)))

        scores = np.zeros((len(tested), len(names)), np.float32)
        nearness = np.zeros(len(tested), np.float32)
        for fold in np.unique(folds[tested]):
            here = folds[tested] == fold
            others = kept[folds[kept] != fold]
            known = without(fold), rows[others], _owners(members[others])
            scores[here], nearness[here] = _sensed(rows[tested[here]], *known)
        usual = nearness[members[tested].sum(axis=1) > 0]
        near, close = np.quantile(usual, [NEAR_SHARE, CLOSE_SHARE]) if len(usual) else (0, 0)
        bars = float(np.clip(near, *NEAR_BOUNDS)), float(np.clip(close, *CLOSE_BOUNDS))
        learned = cls(without(None), _rounded(rows[kept]), _owners(members[kept]), *bars)
        return learned, Sensing(scores, nearness)

    def read(self, vectors: Floats) -> Sensing:
        return _sensed(vectors, self.weights, self.exemplars, self.owners)

    def arrays(self) -> Arrays:
        return {**vars(self), "exemplars": compact(self.exemplars)}

    @classmethod
    def load(cls, arrays: Arrays) -> "Sense":
        exemplars = unit(arrays["exemplars"].astype(np.float32))
        return cls(
            arrays["weights"],
            exemplars,
            arrays["owners"],
            float(arrays["near"]),
            float(arrays["close"]),
        )
