"""The vectors that every method sees: terms, pairs of terms and character n-grams, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from engine.classify.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count, read
from engine.vectors.features import count_letters, count_pairs, count_syllables
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh


class Kind(NamedTuple):
    name: str
    weight: float
    least_df: int  # rarer features are left out


# These were chosen together, on public sets of headlines, abstracts, stories and posts.
KINDS = (
    Kind("terms", 1.0, 1),
    Kind("pairs", 0.4, 2),
    Kind("letters", 0.5, 2),
    Kind("syllables", 0.8, 1),
)
TITLE_WEIGHT = 3
OPENING = 100  # characters: letter n-grams help a headline, and in a long text only cost time
SYLLABIC = ("ja", "ko", "zh")
SYLLABIC_OPENING = 1000  # longer, because syllables make up for the word splitter's mistakes

MOST_FEATURES = 250_000  # of each kind, the most frequent; a learner holds dense rows of them
BATCH = 4000  # documents counted at once, which bounds the memory that takes


def _count(documents: Sequence[Tokens]) -> list[Counts]:
    stream = read([document.terms for document in documents])
    kept = np.flatnonzero(stream.has_weight)
    amounts = np.array([1, TITLE_WEIGHT], np.float32).take(stream.in_title.take(kept))
    syllabic = [one.words[:SYLLABIC_OPENING] * (one.language in SYLLABIC) for one in documents]
    return [
        count(stream.hashes.take(kept), amounts, np.searchsorted(kept, stream.bounds)),
        count_pairs(stream, TITLE_WEIGHT),
        count_letters([document.words[:OPENING] for document in documents], TITLE_WEIGHT),
        count_syllables(syllabic, TITLE_WEIGHT),
    ]


def _frequent(vocabulary: Vocabulary, least_df: int) -> Vocabulary:
    if len(vocabulary) > MOST_FEATURES:
        least_df = max(least_df, np.sort(vocabulary.df)[-MOST_FEATURES - 1] + 1)
    return vocabulary.only(vocabulary.df >= least_df)


@dataclass(frozen=True)
class Space:
    vocabularies: Sequence[Vocabulary]  # one for each kind

    @classmethod
    def learn(cls, documents: Sequence[Tokens], crew: Crew) -> tuple["Space", csr_array]:
        """The space of these documents, and their vectors in it."""
        starts = range(0, len(documents), BATCH)
        batches = crew.during(0, 0.6).map(lambda at: _count(documents[at : at + BATCH]), starts)
        space = cls(
            [
                _frequent(reduce(add, map(Vocabulary.of, counts)), kind.least_df)
                for kind, *counts in zip(KINDS, *batches, strict=True)
            ]
        )
        return space, vstack(crew.during(0.6, 1).map(space._weigh, batches), format="csr")

    def vectors(self, documents: Sequence[Tokens]) -> csr_array:
        return self._weigh(_count(documents))

    alike = vectors

    def _weigh(self, counted: Sequence[Counts]) -> csr_array:
        """Unknown features count toward a vector's length, so that a strange text scores low."""
        columns, rarities, width = [], [], 0
        for kind, vocabulary, counts in zip(KINDS, self.vocabularies, counted, strict=True):
            found = vocabulary.columns(counts.hashes)
            df = np.append(vocabulary.df, 0).take(found)
            # The root tempers idf, which would favour the features least likely to be seen again.
            rarities.append(kind.weight * (np.sqrt(1 + idf(df + 1, vocabulary.documents + 2)) - 1))
            columns.append(np.where(found < 0, -1, found + width))
            width += len(vocabulary)
        matrix = hstack([counts.matrix for counts in counted], format="csr")
        matrix = weigh(matrix, "ltc", np.concatenate(rarities))
        places = np.concatenate(columns).take(matrix.indices)
        kept = np.flatnonzero(places >= 0)
        bounds = np.searchsorted(kept, matrix.indptr).astype(np.int32)
        return csr_array(
            (matrix.data.take(kept), places.take(kept), bounds), (len(bounds) - 1, width)
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            f"{kind.name}_{part}": np.asarray(getattr(vocabulary, part))
            for kind, vocabulary in zip(KINDS, self.vocabularies, strict=True)
            for part in ("hashes", "df", "documents")
        }

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> "Space":
        def vocabulary(name: str) -> Vocabulary:
            documents = int(arrays[f"{name}_documents"])
            return Vocabulary(arrays[f"{name}_hashes"], arrays[f"{name}_df"], documents=documents)

        return cls([vocabulary(kind.name) for kind in KINDS])
