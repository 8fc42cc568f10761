"""Train a model on examples, and file documents with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints, pack, unpack
from engine.classify.crew import Crew, unwatched
from engine.classify.examples import CannotTrain, Example, Suggestion
from engine.classify.methods import METHODS, Scorer
from engine.classify.space import Space
from engine.classify.targets import Targets, ancestors_in
from engine.text.tokens import Tokens

FORMAT = 1


@dataclass(frozen=True)
class Filer:
    method: str
    space: Space
    scorer: Scorer
    categories: Ints

    def file(self, documents: Sequence[Tokens]) -> list[list[Suggestion]]:
        scores = self.scorer.scores(self.space.vectors(documents)).clip(0, 1)
        return [
            [
                Suggestion(
                    int(self.categories[at]),
                    float(row[at]),
                    bool(row[at] > (0.4 if rank else 0.15)),
                )
                for rank, at in enumerate(np.argsort(-row)[: 3 * row.any()])
            ]
            for row in scores
        ]

    def to_bytes(self) -> bytes:
        arrays = self.space.arrays() | self.scorer.arrays()
        return pack({**arrays, "method": self.method, "categories": self.categories}, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filer":
        arrays = unpack(data, FORMAT)
        method = str(arrays["method"])
        return cls(method, Space.load(arrays), METHODS[method].load(arrays), arrays["categories"])


def train(
    examples: Sequence[Example],
    parents: Mapping[int, int | None],
    method: str = "svm",
    progress: Callable[[float], None] = unwatched,
) -> Filer:
    targets = Targets.of(examples, ancestors_in(parents))
    if not len(targets.categories):
        raise CannotTrain("No document has a category yet: label a few, then train again.")
    space, vectors = Space.learn([example.tokens for example in examples])
    scorer = METHODS[method].learn(vectors, targets, Crew(progress))
    return Filer(method, space, scorer, targets.categories)
