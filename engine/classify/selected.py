"""A method on the features that χ² selects. Each fold selects its own, or it would be flattered."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.methods import Arrays, Scorer
from engine.classify.settings import Settings
from engine.classify.targets import Targets
from engine.crew import Crew
from engine.vectors.selection import best, chi_square, presence
from engine.vectors.weighting import weigh


def _narrowed(vectors: csr_array, features: Ints | None, settings: Settings) -> csr_array:
    if features is None:
        return vectors
    is_unit = settings.is_textbook and settings.recipe.weighting.endswith("c")
    return weigh(vectors[:, features], "nnc" if is_unit else "nnn")


@dataclass(frozen=True)
class Selected:
    settings: Settings
    features: Ints | None  # None for all
    scorer: Scorer

    @classmethod
    def learn(
        cls, settings: Settings, vectors: csr_array, targets: Targets, crew: Crew
    ) -> "Selected":
        features = None
        if count := settings.recipe.feature_count:
            judged = targets.judged()
            members = targets.members()[judged]
            strengths = chi_square(presence(vectors[judged]), members)
            # The maximum gives every place to words seen once, in categories with one example.
            weighted = members.sum(axis=0) @ strengths
            features = best(
                strengths.max(axis=0).toarray() if settings.is_textbook else weighted, count
            )
        scorer = settings.learner.learn(_narrowed(vectors, features, settings), targets, crew)
        return cls(settings, features, scorer)

    def evidence(self, vectors: csr_array) -> Floats:
        return self.scorer.scores(_narrowed(vectors, self.features, self.settings))

    def scores(self, vectors: csr_array) -> Floats:
        """What filing goes by: the evidence, or under the textbook preset the published number."""
        if not self.settings.is_textbook:
            return self.evidence(vectors)
        return self.scorer.published(_narrowed(vectors, self.features, self.settings))

    def arrays(self) -> Arrays:
        own = {} if self.features is None else {"selected": self.features}
        return {**self.scorer.arrays(), **own}

    @classmethod
    def load(cls, arrays: Arrays, settings: Settings) -> "Selected":
        return cls(settings, arrays.get("selected"), settings.learner.load(arrays))
