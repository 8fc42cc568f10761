"""A profile in words: what it has learned, and why a document scores as it does."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Hashes
from engine.filtering import facets
from engine.filtering.backdrop import Backdrop, parts
from engine.filtering.facets import Facets, Kind
from engine.text.tokens import PART, Tokens, has_weight
from engine.vectors.counts import Counts, read


class Word(NamedTuple):
    term: str
    word: str  # as it is written most often
    weight: float  # in log odds


def learned_words(profile: bytes, backdrop: Backdrop, documents: Sequence[Tokens]) -> list[Word]:
    """What each word adds to those of the documents that have it, on average; strongest first."""
    stored, found = facets.load([profile]), facets.features(documents, backdrop)
    means = found.matrix.sum(axis=0) / np.maximum(found.matrix.count_nonzero(axis=0), 1)
    shares = _by_term(_weights(stored, found) * means)
    dislike, liked = shares[0], shares[1:]
    most, least = liked.max(axis=0), np.minimum(liked.min(axis=0), -np.maximum(dislike, 0))
    return _words(documents, found.hashes, np.where(most > 0, most, least))


def reasons(profile: bytes, backdrop: Backdrop, document: Tokens) -> list[Word]:
    """What each word adds to the document's score, strongest first."""
    stored, found = facets.load([profile]), facets.features([document], backdrop)
    shares = _by_term(_weights(stored, found) * found.matrix.toarray())
    scores = shares.sum(axis=1) + stored.biases
    if scores[0] > 0:
        is_guarded = stored.kinds == Kind.GUARDED
        shares[is_guarded] -= shares[0]
        scores[is_guarded] -= scores[0]
    return _words([document], found.hashes, shares[1 + scores[1:].argmax()])


def _weights(stored: Facets, found: Counts) -> Floats:
    """(facets, the documents' features)."""
    width = len(found.hashes)
    column_of = dict(zip(found.hashes.tolist(), range(width), strict=True))
    columns = [column_of.get(one, width) for one in stored.hashes.tolist()]
    shape = len(stored.kinds), width + 1
    return csr_array((stored.weights, columns, stored.bounds), shape=shape).toarray()[:, :width]


def _by_term(shares: Floats) -> Floats:
    """A term's two features together."""
    weighed, mentioned = np.hsplit(shares, 2)
    return weighed + mentioned


def _words(documents: Sequence[Tokens], hashes: Hashes, weights: Floats) -> list[Word]:
    written: dict[str, Counter[str]] = defaultdict(Counter)
    pairs = Counter(
        pair for one in documents for pair in zip(one.terms.split(), one.words.split(), strict=True)
    )
    for (term, word), times in pairs.items():
        for part in parts(term).split():
            if has_weight(part):
                written[part][word if part == term else part.replace(PART, "")] += times
    term_of = dict(zip(read([" ".join(written)]).hashes.tolist(), written, strict=True))
    order = np.argsort(-np.abs(weights), kind="stable")[: np.count_nonzero(weights)]
    terms = [term_of[one] for one in hashes[order].tolist()]
    return [
        Word(term, written[term].most_common(1)[0][0], weight)
        for term, weight in zip(terms, weights[order].tolist(), strict=True)
    ]
