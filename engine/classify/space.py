"""The vectors that a method sees: the chosen kinds of feature, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from engine.arrays import Floats, Hashes, Ints
from engine.classify.kinds import CODED, Kind, count_kinds, kinds_of
from engine.classify.methods import Arrays
from engine.classify.parts import load_matrix, matrix_arrays, named, part
from engine.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.codebook import Codebook
from engine.vectors.counts import Counts, Stream, read
from engine.vectors.phrases import collocations
from engine.vectors.recipe import Recipe
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, lengths, weigh

MOST_FEATURES = 250_000  # of each kind, the most frequent; a learner holds dense rows of them
BATCH = 4000  # documents counted at once, which bounds the memory that takes
SAMPLE = 20_000  # documents that word clusters and collocations are learned from
USUAL = Recipe()


def _sample(documents: Sequence[Tokens]) -> Stream:
    return read([one.terms for one in documents[:: -(-len(documents) // SAMPLE) or 1]])


def _frequent(vocabulary: Vocabulary, least_df: int) -> Vocabulary:
    if len(vocabulary) > MOST_FEATURES:
        least_df = max(least_df, np.sort(vocabulary.df)[-MOST_FEATURES - 1] + 1)
    return vocabulary.only(vocabulary.df >= least_df)


def _placed(matrix: csr_array, columns: Ints, width: int) -> csr_array:
    """Each column moved to its place, or dropped where that is negative."""
    places = columns.take(matrix.indices)
    kept = np.flatnonzero(places >= 0)
    bounds = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    return csr_array((matrix.data.take(kept), places.take(kept), bounds), (len(bounds) - 1, width))


@dataclass(frozen=True)
class Space:
    recipe: Recipe
    is_plain: bool  # as in a hand calculation
    codebooks: Mapping[str, Codebook]
    vocabularies: Sequence[Vocabulary]  # one for each kind

    @classmethod
    def learn(
        cls,
        documents: Sequence[Tokens],
        crew: Crew,
        recipe: Recipe = USUAL,
        is_plain: bool = False,
        thesaurus: Mapping[str, Sequence[str]] | None = None,
    ) -> tuple["Space", csr_array]:
        """The space of these documents, and their vectors in it."""
        kinds = kinds_of(recipe, is_plain)
        codebooks = {
            name: Codebook.of(thesaurus)
            if thesaurus and name == "codes"
            else Codebook.learn(_sample(documents), recipe.cluster_count, name == "soft")
            for name in CODED
            if any(kind.name == name for kind in kinds)
        }
        batches = crew.during(0, 0.6).map(
            lambda at: count_kinds(documents[at : at + BATCH], kinds, codebooks, is_plain),
            range(0, len(documents), BATCH),
        )

        def vocabulary(kind: Kind, *counts: Counts) -> Vocabulary:
            whole = reduce(add, map(Vocabulary.of, counts))
            if kind.name == "collocations":
                whole = whole.only(np.isin(whole.hashes, collocations(_sample(documents))))
            return _frequent(whole, kind.least_df)

        space = cls(recipe, is_plain, codebooks, list(map(vocabulary, kinds, *batches)))

        def spend(counted: list[Counts]) -> csr_array:
            vectors = space._weigh(counted)
            counted.clear()  # so that counts and vectors are never both held in full
            return vectors

        return space, vstack(crew.during(0.6, 1).map(spend, batches), format="csr")

    @property
    def kinds(self) -> list[Kind]:
        return kinds_of(self.recipe, self.is_plain)

    def hashes(self) -> Hashes:
        """Of each column's feature."""
        return np.concatenate([vocabulary.hashes for vocabulary in self.vocabularies])

    def vectors(self, documents: Sequence[Tokens], alike: bool = False) -> csr_array:
        """Documents that are `alike` are all normalised by the length of the first."""
        return self._weigh(count_kinds(documents, self.kinds, self.codebooks, self.is_plain), alike)

    def _rarities(self, df: Ints, documents: int) -> Floats:
        letter = self.recipe.weighting[1]
        if letter == "n":
            return np.ones(len(df), np.float32)
        return idf(df, documents, "probabilistic" if letter == "p" else self.recipe.idf)

    def _weigh(self, counted: Sequence[Counts], alike: bool = False) -> csr_array:
        """Unknown features count toward a vector's length, so that a strange text scores low."""
        columns, rarities, width, pivot = [], [], 0, 0.0
        for kind, vocabulary, counts in zip(self.kinds, self.vocabularies, counted, strict=True):
            found = vocabulary.columns(counts.hashes)
            df = np.append(vocabulary.df, 0).take(found)
            rarities.append(kind.weight * self._rarities(df, vocabulary.documents))
            columns.append(np.where(found < 0, -1, found + width))
            width += len(vocabulary)
            pivot += float(vocabulary.df.sum() / vocabulary.documents)
        places, idfs = np.concatenate(columns), np.concatenate(rarities)
        matrix = hstack([counts.matrix for counts in counted], format="csr")
        if self.is_plain:  # where an unknown word has no place at all
            matrix = _placed(matrix, np.where(places < 0, -1, np.arange(len(places))), len(places))
        frequency, _, length = list(self.recipe.weighting)
        matrix = weigh(matrix, f"{frequency}tn", idfs)
        divisors = lengths(matrix, length, pivot)
        matrix.data /= divisors[:1] if alike else divisors
        return _placed(matrix, places, width)

    def arrays(self) -> Arrays:
        arrays: Arrays = {}
        for kind, one in zip(self.kinds, self.vocabularies, strict=True):
            own = one.arrays()
            if book := self.codebooks.get(kind.name):
                own = {**own, "entries": book.hashes, **matrix_arrays("shares", book.shares)}
            arrays = {**arrays, **named(kind.name, own)}
        return arrays

    @classmethod
    def load(cls, arrays: Arrays, recipe: Recipe, is_plain: bool = False) -> "Space":
        codebooks, vocabularies = {}, []
        for kind in kinds_of(recipe, is_plain):
            own = part(kind.name, arrays)
            vocabularies.append(Vocabulary.load(own))
            if kind.name in CODED:
                codebooks[kind.name] = Codebook(own["entries"], load_matrix("shares", own))
        return cls(recipe, is_plain, codebooks, vocabularies)
