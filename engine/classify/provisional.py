"""Provisional suggestions: each category's wording, grown through unlabelled documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, pack, unpack
from engine.classify.examples import Example, Suggestion
from engine.text.tokens import Tokens
from engine.vectors.counts import count_terms
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh

FORMAT = 1
SUGGESTIONS = 3


def _vectors(vocabulary: Vocabulary, documents: Sequence[Tokens]) -> csr_array:
    counts = vocabulary.vectors(count_terms(documents, 3))
    return weigh(counts, "ltc", idf(vocabulary.df, vocabulary.documents + 1))


@dataclass(frozen=True)
class Guide:
    categories: Ints
    trust: Floats
    vocabulary: Vocabulary
    weights: csr_array

    @classmethod
    def learn(
        cls,
        wordings: Mapping[int, Tokens],
        parents: Mapping[int, int | None],
        examples: Sequence[Example],
        unlabelled: Sequence[Tokens],
    ) -> "Guide | None":
        taught = {category for example in examples for category in example.yes}
        new = [category for category in wordings if category not in taught]
        if not new or not unlabelled:
            return None
        vocabulary = Vocabulary.of(count_terms(unlabelled))
        if not len(vocabulary):
            return None
        weights = _vectors(vocabulary, [wordings[category] for category in new]).T.tocsr()
        return cls(np.array(new), np.ones(len(new)), vocabulary, weights)

    def advise(
        self, documents: Sequence[Tokens], verdicts: Sequence[list[Suggestion]]
    ) -> list[list[Suggestion]]:
        scores = (_vectors(self.vocabulary, documents) @ self.weights).toarray()
        advised = []
        for row, found in zip(scores, verdicts, strict=True):
            best, known = int(row.argmax()), {one.category for one in found}
            own = Suggestion(int(self.categories[best]), float(row[best]), False)
            adds = own.confidence > 0 and own.category not in known and len(found) < SUGGESTIONS
            advised.append(sorted([*found, *[own] * adds], key=lambda one: -one.confidence))
        return advised

    def to_bytes(self) -> bytes:
        weights, vocabulary = self.weights, self.vocabulary
        arrays = {"categories": self.categories, "trust": self.trust, "df": vocabulary.df}
        arrays |= {"hashes": vocabulary.hashes, "documents": np.array(vocabulary.documents)}
        arrays |= {"data": weights.data, "indices": weights.indices, "indptr": weights.indptr}
        return pack(arrays, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Guide":
        a = unpack(data, FORMAT)
        vocabulary = Vocabulary(a["hashes"], a["df"], documents=int(a["documents"]))
        shape = (len(vocabulary), len(a["categories"]))
        weights = csr_array((a["data"], a["indices"], a["indptr"]), shape=shape)
        return cls(a["categories"], a["trust"], vocabulary, weights)
