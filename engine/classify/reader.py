"""From documents to scores: the space, the method, and what puts its scores on a common scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.classify.gate import Gate
from engine.classify.gauge import Gauge
from engine.classify.methods import Arrays
from engine.classify.occlusion import token_weights
from engine.classify.parts import named, part
from engine.classify.selected import Selected
from engine.classify.settings import Settings
from engine.classify.space import Space
from engine.text.tokens import Tokens


class Reading(NamedTuple):
    scores: Floats  # (documents, categories)
    known: Bools  # has any feature in common with the examples
    familiar: Bools  # has enough in common to be filed


@dataclass(frozen=True)
class Reader:
    space: Space
    model: Selected
    gauge: Gauge
    gate: Gate | None

    def read(self, documents: Sequence[Tokens]) -> Reading:
        vectors = self.space.vectors(documents)
        known = np.diff(vectors.indptr) > 0
        familiar = known & self.gate.admits(documents) if self.gate else known
        return Reading(self.gauge.read(self.model.scores(vectors)), known, familiar)

    def weights(self, document: Tokens, column: int) -> list[float]:
        """How much each token speaks for a category."""

        def evidence(copies: Sequence[Tokens]) -> Floats:
            scores = self.model.evidence(self.space.vectors(copies, alike=True))
            return self.gauge.read(scores[:, column])

        return token_weights(document, evidence)

    def arrays(self) -> Arrays:
        gate = named("gate", self.gate.arrays()) if self.gate else {}
        return {**self.space.arrays(), **self.model.arrays(), **gate, "gauge": np.array(self.gauge)}

    @classmethod
    def load(cls, arrays: Arrays, settings: Settings) -> "Reader":
        space, gate = (
            Space.load(arrays, settings.recipe, settings.is_textbook),
            part("gate", arrays),
        )
        gauge = Gauge(*map(float, arrays.get("gauge", ())))
        return cls(space, Selected.load(arrays, settings), gauge, Gate.load(gate) if gate else None)
