"""From documents to scores: the space, the method, and what puts its scores on a common scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.classify.field import Field
from engine.classify.gate import Gate
from engine.classify.gauge import Gauge
from engine.classify.methods import Arrays
from engine.classify.occlusion import token_weights
from engine.classify.parts import named, part
from engine.classify.selected import Selected
from engine.classify.settings import Settings
from engine.classify.space import BATCH, Space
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
    gates: Sequence[Gate | Field]

    def admits(self, documents: Sequence[Tokens]) -> Bools:
        admitted = np.ones(len(documents), bool)
        for gate, at in product(self.gates, range(0, len(documents), BATCH)):
            admitted[at : at + BATCH] &= gate.admits(documents[at : at + BATCH])
        return admitted

    def read(self, documents: Sequence[Tokens]) -> Reading:
        vectors = self.space.vectors(documents)
        known = np.diff(vectors.indptr) > 0
        familiar = known & self.admits(documents)
        return Reading(self.gauge.read(self.model.scores(vectors)), known, familiar)

    def weights(self, document: Tokens, column: int) -> list[float]:
        """How much each token speaks for a category."""

        def evidence(copies: Sequence[Tokens]) -> Floats:
            scores = self.model.evidence(self.space.vectors(copies, alike=True))
            return self.gauge.read(scores[:, column])

        return token_weights(document, evidence)

    def arrays(self) -> Arrays:
        arrays = {**self.space.arrays(), **self.model.arrays(), "gauge": np.array(self.gauge)}
        for gate in self.gates:
            arrays |= named(gate.name, gate.arrays())
        return arrays

    @classmethod
    def load(cls, arrays: Arrays, settings: Settings) -> "Reader":
        return cls(
            Space.load(arrays, settings.recipe, settings.is_textbook),
            Selected.load(arrays, settings),
            Gauge(*map(float, arrays["gauge"])),
            [kind.load(own) for kind in (Gate, Field) if (own := part(kind.name, arrays))],
        )
