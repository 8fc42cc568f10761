"""What meaning adds to the guide: how near a document is to a category's wording and examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats
from engine.classify.blend import USUAL_SHARE
from engine.classify.methods import Arrays
from engine.classify.sense import NAME_WORTH, Vectors
from engine.text.tokens import Tokens
from engine.vectors.similarity import unit

MAIN_SHARE = 0.2  # of the commonest language's examples; fewer teach the language, not its subjects
MENTIONING = 0.03  # of a language's documents; fewer share a word with a wording only by chance
STEADYING = 10  # blank documents in the centre, so that a handful are not measured from themselves
ALONE = 1.5  # what makes a fit by meaning as large as one by both


def main_languages(examples: Sequence[Tokens]) -> list[str]:
    counts = Counter(one.language for one in examples)
    return sorted(one for one in counts if counts[one] >= MAIN_SHARE * max(counts.values()))


def worded_languages(
    unlabelled: Sequence[Tokens], mentions: Bools, examples: Sequence[Tokens]
) -> list[str]:
    """Those in which words can lead to a category. `mentions` marks who uses a wording's words."""
    languages = [one.language for one in unlabelled]
    counts, mentioning = Counter(languages), Counter(compress(languages, mentions))
    named = (one for one in counts if mentioning[one] >= MENTIONING * counts[one])
    return sorted({*named, *main_languages(examples)})


@dataclass(frozen=True)
class Hints:
    model: str
    languages: list[str]  # in the others, words count for nothing
    centre: Floats
    prototypes: Floats  # (categories, dimensions)
    say: Floats  # of meaning in each category, where that of words is 1

    @classmethod
    def learn(
        cls,
        vectors: Vectors,
        categories: Sequence[int],
        members: csr_array,
        languages: list[str],
        share: float,
    ) -> "Hints":
        """`members` is (categories, examples)."""
        seen = np.concatenate([vectors.examples, vectors.unlabelled])
        centre = seen.sum(axis=0) / (len(seen) + STEADYING)
        names = np.array([vectors.wordings[one] for one in categories])
        prototypes = unit(NAME_WORTH * names + members @ unit(vectors.examples - centre))
        say = np.where(members.sum(axis=1) > 0, share / USUAL_SHARE, 1).astype(np.float32)
        return cls(vectors.model, languages, centre, prototypes, say)

    def added(self, fits: Floats, documents: Sequence[Tokens], vectors: Floats) -> Floats:
        """The fits by words, with meaning counted in for each document that has a vector."""
        has_vector = vectors.any(axis=1, keepdims=True)
        own = unit(vectors - self.centre) @ self.prototypes.T * has_vector
        is_worded = np.array([[one.language in self.languages] for one in documents])
        return np.where(is_worded | ~has_vector, fits + self.say * own, ALONE * own)

    def arrays(self) -> Arrays:
        return {**vars(self), "languages": np.array(self.languages, str)}

    @classmethod
    def load(cls, arrays: Arrays) -> "Hints":
        learned = (arrays[name] for name in ("centre", "prototypes", "say"))
        return cls(str(arrays["model"]), arrays["languages"].tolist(), *learned)
