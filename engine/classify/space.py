"""The vectors that every method sees: terms, pairs of terms and characters, side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count_terms
from engine.vectors.features import count_characters, count_pairs
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh

TITLE_WEIGHT = 3
OPENING = 150


@dataclass(frozen=True)
class Kind:
    count: Callable[[Sequence[Tokens]], Counts]
    share: float  # of a vector's squared length
    least_df: int


def _opening(tokens: Tokens) -> str:
    return tokens.words if tokens.language in ("ko", "zh") else tokens.words[:OPENING]


KINDS = {
    "terms": Kind(lambda documents: count_terms(documents, TITLE_WEIGHT), 0.5, 1),
    "pairs": Kind(count_pairs, 0.2, 2),
    "characters": Kind(lambda documents: count_characters(list(map(_opening, documents))), 0.3, 2),
}


def _weighted(counts: Counts, vocabulary: Vocabulary, share: float) -> csr_array:
    """Unknown features count toward a vector's length, so that a strange document scores low."""
    columns = vocabulary.columns(counts.hashes)
    df = np.append(vocabulary.df, 0).take(columns)
    matrix = weigh(counts.matrix, "ltc", 1 + idf(df + 1, vocabulary.documents + 1))
    columns = columns.take(matrix.indices)
    kept = np.flatnonzero(columns >= 0)
    bounds = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    arrays = (matrix.data.take(kept) * share**0.5, columns.take(kept), bounds)
    return csr_array(arrays, shape=(matrix.shape[0], len(vocabulary)))


@dataclass(frozen=True)
class Space:
    vocabularies: Mapping[str, Vocabulary]

    @classmethod
    def learn(cls, documents: Sequence[Tokens]) -> tuple["Space", csr_array]:
        """The space of these documents, and their vectors in it."""
        vocabularies, blocks = {}, []
        for name, kind in KINDS.items():
            counts = kind.count(documents)
            seen = Vocabulary.of(counts)
            vocabularies[name] = seen.only(seen.df >= kind.least_df)
            blocks.append(_weighted(counts, vocabularies[name], kind.share))
        return cls(vocabularies), hstack(blocks, format="csr")

    def vectors(self, documents: Sequence[Tokens]) -> csr_array:
        blocks = [
            _weighted(kind.count(documents), self.vocabularies[name], kind.share)
            for name, kind in KINDS.items()
        ]
        return hstack(blocks, format="csr")

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            f"{name}_{part}": np.asarray(getattr(vocabulary, part))
            for name, vocabulary in self.vocabularies.items()
            for part in ("hashes", "df", "documents")
        }

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> "Space":
        def vocabulary(name: str) -> Vocabulary:
            documents = int(arrays[f"{name}_documents"])
            return Vocabulary(arrays[f"{name}_hashes"], arrays[f"{name}_df"], documents=documents)

        return cls({name: vocabulary(name) for name in KINDS})
