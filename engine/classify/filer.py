"""Train a model on examples, and file documents with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from engine.arrays import Bools, Ints, pack, unpack
from engine.classify import folds
from engine.classify.calibration import Calibration, Shortlist
from engine.classify.crew import Crew, unwatched
from engine.classify.examples import CannotTrain, Example, Suggestion
from engine.classify.methods import METHODS, Scorer
from engine.classify.space import BATCH, Space
from engine.classify.targets import Targets
from engine.classify.thresholds import Thresholds
from engine.classify.tree import Tree
from engine.text.tokens import Tokens

FORMAT = 1
SUGGESTIONS = 3


@dataclass(frozen=True)
class Filer:
    method: str
    categories: Ints  # the id of each column
    nesting: Bools  # (columns, columns): whether the first is an ancestor of the second
    space: Space
    scorer: Scorer
    calibration: Calibration
    thresholds: Thresholds

    def file(self, documents: Sequence[Tokens]) -> list[list[Suggestion]]:
        """For each document, best first: its filings, and the best others up to three in all.

        A document that has nothing in common with the examples gets an empty list.
        """
        batches = (documents[at : at + BATCH] for at in range(0, len(documents), BATCH))
        return [suggestions for batch in batches for suggestions in self._file(batch)]

    def _file(self, documents: Sequence[Tokens]) -> list[list[Suggestion]]:
        vectors = self.space.vectors(documents)
        shortlist = Shortlist.of(self.scorer.scores(vectors))
        confidences = self.calibration.confidences(shortlist)
        filed = self.thresholds.passed(shortlist, confidences)

        order = np.arange(len(documents))[:, None], np.argsort(-confidences, axis=1, kind="stable")
        columns, confidences, filed = shortlist.columns[order], confidences[order], filed[order]
        shown = self._shown(columns, filed) & (np.diff(vectors.indptr) > 0)[:, None]
        fields = (self.categories.take(columns[shown]), confidences[shown], filed[shown])
        suggestions = map(Suggestion, *(field.tolist() for field in fields))
        return [list(islice(suggestions, count)) for count in shown.sum(axis=1).tolist()]

    def _shown(self, columns: Ints, filed: Bools) -> Bools:
        """Which of each document's categories, given best first, to list.

        An ancestor gives way to a filing beneath it and, unless filed, to a better suggestion.
        """
        specific = np.ones_like(filed)
        if self.nesting.any():
            is_above = self.nesting[columns[:, :, None], columns[:, None, :]]
            is_worse = np.tri(columns.shape[1], dtype=bool)
            gives_way = filed[:, None, :] | (is_worse & ~filed[:, :, None])
            specific = ~np.any(is_above & gives_way, axis=2)
        filings, others = specific & filed, specific & ~filed
        room = SUGGESTIONS - filings.sum(axis=1, keepdims=True)
        return filings | (others & (others.cumsum(axis=1) <= room))

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {
            "method": self.method,
            "categories": self.categories,
            "nesting": self.nesting,
        }
        arrays |= self.space.arrays() | self.scorer.arrays()
        return pack(arrays | vars(self.calibration) | vars(self.thresholds), FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filer":
        arrays = unpack(data, FORMAT)
        method = str(arrays["method"])
        return cls(
            method,
            arrays["categories"],
            arrays["nesting"],
            Space.load(arrays),
            METHODS[method].load(arrays),
            Calibration(arrays["sizes"], arrays["slopes"], arrays["offsets"]),
            Thresholds(arrays["limits"], float(arrays["floor"]), bool(arrays["single_label"])),
        )


def train(
    examples: Sequence[Example],
    parents: Mapping[int, int | None],
    method: str = "svm",
    progress: Callable[[float], None] = unwatched,
) -> Filer:
    """Learn from examples. `parents` is the whole tree; `progress` gets 0 to 1, and may raise."""
    if method not in METHODS:
        raise CannotTrain(f"There is no method {method!r}: choose from {', '.join(METHODS)}.")
    learner, tree, crew = METHODS[method], Tree(parents), Crew(progress)
    targets = Targets.of(examples, tree)
    if not len(targets.categories):
        raise CannotTrain("No document has a category yet: label a few, then train again.")
    space, vectors = Space.learn([example.tokens for example in examples], crew.during(0, 0.15))
    if not vectors.nnz:
        raise CannotTrain("The labelled documents have no words to learn from: label some that do.")

    dealt = folds.deal(examples, targets)
    scores, signs = folds.held_out(learner, vectors, targets, dealt, crew.during(0.15, 0.75))
    shortlist = Shortlist.of(scores)
    calibration = Calibration.fit(shortlist, signs, targets.sizes())
    confidences = calibration.confidences(shortlist)
    thresholds = Thresholds.fit(
        shortlist, confidences, signs, targets.sizes(), targets.is_single_label()
    )
    scorer = learner.learn(vectors, targets, crew.during(0.75, 1))
    nesting = tree.nesting(targets.categories)
    return Filer(method, targets.categories, nesting, space, scorer, calibration, thresholds)
