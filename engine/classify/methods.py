"""The registry of methods, each given by its parameters. Cheap to import.

A method only turns vectors and targets into scores. Features, folds, calibration, thresholds and
the tree are the same for all. docs/methods.md gives the formulas and their sources.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from engine.method_settings import Defaults
from engine.options import option
from engine.speech import gettext_noop
from engine.vectors.recipe import MEASURES

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from engine.arrays import Floats
    from engine.classify.targets import Targets
    from engine.crew import Crew

Arrays = Mapping[str, Any]

_COST = gettext_noop("C: a higher cost fits the examples more closely")
_MEASURE = gettext_noop("How two vectors are compared")
_PASSES = gettext_noop("How many times it goes through the examples")
_RATE = gettext_noop("The learning rate, η")
_SHUFFLE = gettext_noop("Take the examples in random order")
_SMOOTHING = gettext_noop("What is added to every count")


class Scorer(Protocol):
    def scores(self, vectors: "csr_array") -> "Floats":
        """The evidence for each category, (documents, categories)."""

    def published(self, vectors: "csr_array") -> "Floats":
        """The number that the literature gives for it: a similarity, a probability, a margin."""

    def arrays(self) -> Arrays: ...


@dataclass(frozen=True)
class Method:
    title: ClassVar[str]
    module: ClassVar[str]  # has `learn` and `load`
    usual: ClassVar[Defaults] = {"features": "words"}  # its own defaults for the recipe
    textbook: ClassVar[Defaults] = {}  # its defaults under that preset
    fixed: ClassVar[tuple[str, ...]] = ()  # options of the recipe that do not apply
    boundary: ClassVar[float] = 0.5  # the published number above which a document is a member
    lowest: ClassVar[float] = 0  # the same for the best of exclusive categories

    @property
    def is_semi_supervised(self) -> bool:
        return False

    def learn(self, vectors: "csr_array", targets: "Targets", crew: "Crew") -> Scorer:
        return import_module(f"engine.classify.{self.module}").learn(vectors, targets, self, crew)

    def load(self, arrays: Arrays) -> Scorer:
        return import_module(f"engine.classify.{self.module}").load(arrays, self)


@dataclass(frozen=True)
class Svm(Method):
    title, module = gettext_noop("Support vector machine"), "svm"
    boundary, lowest = 0, -1
    usual = {}
    textbook = {"plain": True, "cost": 1.0, "tolerance": 0.001}

    cost: float = option(0.7, _COST, least=1e-6, most=1e6)
    tolerance: float = option(0.1, "How near to the optimum training stops", least=1e-6, most=1)
    plain: bool = option(False, "Hinge loss and a bias, with no scaling of features or cost")


@dataclass(frozen=True)
class Knn(Method):
    title, module = gettext_noop("Nearest neighbours"), "knn"

    k: int = option(30, "How many neighbours vote", least=1)
    measure: str = option("cosine", _MEASURE, MEASURES)
    voting: str = option(
        "similarity",
        "Add up the similarities, or count the votes",
        {"similarity": gettext_noop("By similarity"), "majority": gettext_noop("By majority")},
    )


@dataclass(frozen=True)
class Rocchio(Method):
    title, module = gettext_noop("Rocchio prototypes"), "rocchio"

    alpha: float = option(0.0, "α, the weight of a category's first example", most=1000)
    beta: float = option(16.0, "β, the weight of the mean of its members", most=1000)
    gamma: float = option(4.0, "γ, the weight of the mean of the others", most=1000)
    measure: str = option("cosine", _MEASURE, MEASURES)


@dataclass(frozen=True)
class WidrowHoff(Method):
    title, module = gettext_noop("Widrow-Hoff"), "widrow_hoff"
    textbook = {"passes": 1, "shuffle": False}

    rate: float = option(0.25, _RATE, least=1e-9, most=100)
    passes: int = option(3, _PASSES, least=1, most=1000)
    shuffle: bool = option(True, _SHUFFLE)


@dataclass(frozen=True)
class ExponentiatedGradient(Method):
    title, module = gettext_noop("Exponentiated gradient"), "exponentiated_gradient"
    textbook = {"passes": 1, "shuffle": False, "total": 1.0}

    rate: float = option(1.0, _RATE, least=1e-9, most=100)
    passes: int = option(5, _PASSES, least=1, most=1000)
    shuffle: bool = option(True, _SHUFFLE)
    total: float = option(0.0, "What a category's weights add up to; 0 chooses", most=1e6)


@dataclass(frozen=True)
class NaiveBayes(Method):
    title, module = gettext_noop("Naive Bayes"), "naive_bayes"
    textbook = {"weighting": "nnn", "smoothing": 1.0}

    smoothing: float = option(0.02, _SMOOTHING, least=1e-9, most=1000)
    em_rounds: int = option(0, "Rounds of EM over the unlabelled documents", most=100)
    em_weight: float = option(1.0, "What an unlabelled document counts for in EM", most=1)

    @property
    def is_semi_supervised(self) -> bool:
        return self.em_rounds > 0


@dataclass(frozen=True)
class Maxent(Method):
    title, module = gettext_noop("Maximum entropy"), "maxent"

    cost: float = option(30.0, _COST, least=1e-6, most=1e6)


@dataclass(frozen=True)
class C45(Method):
    title, module = gettext_noop("Decision trees (C4.5)"), "forest"
    usual = {"features": "words", "weighting": "bnn"}
    textbook = {"weighting": "nnn", "raising": True}
    fixed = ("features", "cluster_count")  # a rule is made of words

    least_cases: int = option(2, "The fewest cases in each of two branches", least=1)
    pruning: float = option(0.25, "The confidence level: lower prunes more", least=1e-6, most=1)
    raising: bool = option(False, "Pruning may put a node's largest branch in its place")
    candidates: int = option(200, "How many words a tree chooses from, by χ²", least=1)


@dataclass(frozen=True)
class Neural(Method):
    title, module = gettext_noop("Neural network"), "neural"

    hidden: int = option(64, "The number of hidden units", least=1, most=2048)
    rate: float = option(0.1, _RATE, least=1e-9, most=100)
    passes: int = option(5, _PASSES, least=1, most=1000)


@dataclass(frozen=True)
class Thesaurus(Method):
    title, module = gettext_noop("Thesaurus codes"), "thesaurus"
    usual = {"features": "codes", "weighting": "ltn"}
    textbook = {"weighting": "nnn", "smoothing": 1.0}
    fixed = ("features",)

    smoothing: float = option(0.1, _SMOOTHING, least=1e-9, most=1000)


METHODS: Mapping[str, Method] = {
    "svm": Svm(),
    "knn": Knn(),
    "rocchio": Rocchio(),
    "widrow-hoff": WidrowHoff(),
    "exponentiated-gradient": ExponentiatedGradient(),
    "naive-bayes": NaiveBayes(),
    "maxent": Maxent(),
    "c45": C45(),
    "neural": Neural(),
    "thesaurus": Thesaurus(),
}
