"""Train a model on examples, and file documents with it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints, pack, unpack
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

FORMAT = 2
SUGGESTIONS = 3


@dataclass(frozen=True)
class Filer:
    method: str
    tree: Tree
    categories: Ints  # the id of each column
    space: Space
    scorer: Scorer
    calibration: Calibration
    thresholds: Thresholds

    def file(self, documents: Sequence[Tokens]) -> list[list[Suggestion]]:
        """For each document, best first: its filings, then the best others up to three in all.

        None is an ancestor of another. A document without a known term gets an empty list.
        """
        batches = (documents[at : at + BATCH] for at in range(0, len(documents), BATCH))
        return [suggestions for batch in batches for suggestions in self._file(batch)]

    def _file(self, documents: Sequence[Tokens]) -> list[list[Suggestion]]:
        vectors = self.space.vectors(documents)
        shortlist = Shortlist.of(self.scorer.scores(vectors))
        confidences = self.calibration.confidences(shortlist)
        filed = self.thresholds.passed(shortlist, confidences)
        order = np.argsort(-confidences - filed, axis=1, kind="stable")
        ranked = (
            np.take_along_axis(values, order, axis=1).tolist()
            for values in (self.categories.take(shortlist.columns), confidences, filed)
        )
        return [
            self._choose(map(Suggestion, *row)) if is_known else []
            for is_known, *row in zip(self.space.has_terms(vectors).tolist(), *ranked, strict=True)
        ]

    def _choose(self, ranked: Iterable[Suggestion]) -> list[Suggestion]:
        """Take filings, which come first, and then others while there is room."""
        ancestors = self.tree.ancestors
        chosen: list[Suggestion] = []
        for new in ranked:
            if new.filed:
                chosen = [old for old in chosen if old.category not in ancestors[new.category]]
            if not any(new.category in ancestors[old.category] for old in chosen):
                if not new.filed and len(chosen) >= SUGGESTIONS:
                    break
                chosen.append(new)
        return sorted(chosen, key=lambda one: -one.confidence)

    def to_bytes(self) -> bytes:
        arrays = {"method": self.method, "tree": self.tree.array(), "categories": self.categories}
        arrays |= self.space.arrays() | self.scorer.arrays()
        return pack(arrays | vars(self.calibration) | vars(self.thresholds), FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filer":
        arrays = unpack(data, FORMAT)
        method = str(arrays["method"])
        return cls(
            method,
            Tree.load(arrays["tree"]),
            arrays["categories"],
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
    if not space.has_terms(vectors).any():
        raise CannotTrain("The labelled documents have no words to learn from: label some that do.")

    dealt = folds.deal(examples, targets)
    scores, signs = folds.held_out(learner, vectors, targets, dealt, crew.during(0.15, 0.75))
    shortlist = Shortlist.of(scores)
    calibration = Calibration.fit(shortlist, signs, targets.sizes())
    confidences = calibration.confidences(shortlist)
    thresholds = Thresholds.fit(shortlist, confidences, signs, targets.is_single_label())
    scorer = learner.learn(vectors, targets, crew.during(0.75, 1))
    return Filer(method, tree, targets.categories, space, scorer, calibration, thresholds)
