"""Latent semantic analysis: a space in which texts that share no word can still lie close."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count_terms
from engine.vectors.features import SYLLABIC, count_syllables
from engine.vectors.similarity import unit
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh

AXES = 256  # half as many cost two points among 67 categories, and nothing among 20
TEXTS_AN_AXIS = 3  # at least: with an axis for each text, none would resemble another
PASSES = 3  # of subspace iteration
MOST_FEATURES = 20_000  # the most frequent; each takes a row of axes in a stored model
TITLE_WEIGHT = 3
OPENING = 300  # characters whose syllables count: they tie a compound name to its parts
TINY = 1e-6  # of the largest eigenvalue; a smaller one is rounding


def _count(documents: Sequence[Tokens]) -> Counts:
    terms = count_terms(documents, TITLE_WEIGHT)
    if not any(one.language in SYLLABIC for one in documents):
        return terms
    openings = [one.words[:OPENING] * (one.language in SYLLABIC) for one in documents]
    return terms.beside(count_syllables(openings, TITLE_WEIGHT))


def _weigh(vocabulary: Vocabulary, counts: Counts) -> csr_array:
    return weigh(vocabulary.vectors(counts), "ltc", idf(vocabulary.df, vocabulary.documents + 1))


def _orthonormal(columns: Floats) -> Floats:
    """A basis of their span, several times as fast as by QR."""
    values, vectors = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    kept = values > values[-1] * TINY
    return columns @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)


def _axes(vectors: csr_array) -> Floats:
    """(features, axes): nearly the span of the leading right singular vectors."""
    width = min(AXES, 1 + vectors.shape[0] // TEXTS_AN_AXIS)
    basis = np.random.default_rng(0).standard_normal((vectors.shape[0], width), np.float32)
    for _ in range(PASSES):
        basis = _orthonormal(vectors @ (vectors.T @ basis))
    return _orthonormal(vectors.T @ basis)


@dataclass(frozen=True)
class Latent:
    vocabulary: Vocabulary
    axes: Floats
    centre: Floats

    @classmethod
    def learn(cls, wordings: Sequence[Tokens], documents: Sequence[Tokens]) -> "Latent | None":
        """Every feature of a wording is kept, however rare. None if there are no features."""
        counts = _count([*wordings, *documents])
        vocabulary = Vocabulary.of(counts)
        if not len(vocabulary):
            return None
        least_df = np.sort(vocabulary.df)[::-1][MOST_FEATURES:].max(initial=0) + 1
        is_named = np.isin(vocabulary.hashes, _count(wordings).hashes)
        vocabulary = vocabulary.only((vocabulary.df >= least_df) | is_named)
        vectors = _weigh(vocabulary, counts)
        # Rounded as they will be stored, so that a saved model advises as a fresh one does.
        axes = _axes(vectors).astype(np.float16).astype(np.float32)
        return cls(vocabulary, axes, unit(vectors @ axes).sum(axis=0) / (vectors.shape[0] + 1))

    def vectors(self, documents: Sequence[Tokens]) -> csr_array:
        return _weigh(self.vocabulary, _count(documents))

    def places(self, vectors: csr_array) -> Floats:
        """Unit vectors seen from the centre of the corpus; zero for a text without known words."""
        directions = unit(vectors @ self.axes)
        return unit(directions - self.centre) * directions.any(axis=1, keepdims=True)

    def arrays(self) -> dict[str, Any]:
        return {
            **self.vocabulary.arrays(),
            "axes": self.axes.astype(np.float16),
            "centre": self.centre,
        }

    @classmethod
    def load(cls, arrays: Mapping[str, Any]) -> "Latent":
        return cls(Vocabulary.load(arrays), arrays["axes"].astype(np.float32), arrays["centre"])
