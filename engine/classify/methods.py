"""The registry of methods, each given by its parameters. Cheap to import.

A method only turns vectors and targets into scores. Features, folds, calibration, thresholds and
the tree are the same for all.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

    from engine.arrays import Floats
    from engine.classify.crew import Crew
    from engine.classify.targets import Targets


class Scorer(Protocol):
    def scores(self, vectors: "csr_array") -> "Floats":
        """(documents, categories): 0 for no evidence, about 1 for a typical member."""

    def arrays(self) -> dict[str, "NDArray[Any]"]: ...


class Method(Protocol):
    def learn(self, vectors: "csr_array", targets: "Targets", crew: "Crew") -> Scorer: ...

    def load(self, arrays: Mapping[str, "NDArray[Any]"]) -> Scorer: ...


@dataclass(frozen=True)
class Svm:
    """A linear support vector machine for each category."""

    cost: float = 0.7  # C, for a category with a thousand examples; higher fits them more closely
    tolerance: float = 0.15  # stop when the gradient has shrunk to this share of the first pass's

    def learn(self, vectors: "csr_array", targets: "Targets", crew: "Crew") -> Scorer:
        from engine.classify import svm

        return svm.learn(vectors, targets, self, crew)

    def load(self, arrays: Mapping[str, "NDArray[Any]"]) -> Scorer:
        from engine.classify.linear import Linear

        return Linear.load(arrays)


METHODS: Mapping[str, Method] = {"svm": Svm()}
