"""The evidence for every way to divide a passage: about each possible story, and each gap.

Gap i lies before sentence i, and the span (i, j) holds the sentences from gap i to gap j.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats
from engine.text.tokens import Tokens
from engine.topics import segment_cues
from engine.vectors.counts import count_terms
from engine.vectors.features import count_letters, count_syllables
from engine.vectors.weighting import weigh

REACHES = (1, 3, 8)  # sentences on either side of a gap
NEAR = 5  # sentences in which a sentence's words are looked for


@dataclass(frozen=True)
class Passage:
    spans: Floats  # (gaps, gaps, features), where the first gap is before the second
    gaps: Floats  # (gaps, features); the first and the last gap are no choice, and have zeros
    counts: tuple[csr_array, csr_array]  # each sentence's terms, and its pieces of words

    @classmethod
    def of(cls, sentences: Sequence[str], tokens: Sequence[Tokens]) -> "Passage":
        terms, words = count_terms(tokens).matrix, [one.words for one in tokens]
        pieces = csr_array(hstack([count_letters(words).matrix, count_syllables(words).matrix]))
        sizes, cosines = terms.sum(axis=1), _cosines(terms)
        count, size = _over_spans(np.ones(len(tokens))) + 1, _over_spans(sizes) + 1
        # Roots let many faint ties count for more than one strong tie.
        roots = np.sqrt(cosines)
        grams = [_gram(one) for one in (cosines, roots, _cosines(pieces))]
        spans = [
            *(one for gram in grams for one in _cohesion(gram, count)),
            *(ties / np.sqrt(count) for ties in _ties_of_ends(roots)),
            *(np.log(count), np.log(count) ** 2, count == 2, np.log(size), np.log(size) ** 2),
        ]
        each = np.column_stack([segment_cues.cues(sentences), np.log1p(sizes), *_echoes(terms)])
        across = [_across(gram, reach) for gram in grams[1:] for reach in REACHES]
        constant = np.ones(len(tokens) - 1)
        gaps = [each[1:], each[:-1], *across, constant, constant * np.log(len(tokens))]
        padded = np.pad(np.column_stack(gaps), ((1, 1), (0, 0)))
        return cls(np.stack(spans, axis=2, dtype=np.float32), padded, (terms, pieces))

    def scores(self, weights: Floats) -> Floats:
        """Of each span as a story, from the weights of the span features and then the gaps'."""
        of_spans, of_gaps = np.split(weights, [self.spans.shape[2]])
        return self.spans @ of_spans.astype(np.float32) + (self.gaps @ of_gaps)[:, None]

    def variety(self, starts: list[int], chances: Floats) -> Floats:
        """What tells several stories from the parts of one article, given each gap's chance."""
        size = len(self.gaps) - 1
        members = csr_array((np.ones(size), np.arange(size), [*starts, size]))
        sureness = chances[starts[1:]]
        surest = -np.log(max(1 - sureness.max(), 1e-4))
        features = [1, np.log(len(starts)), np.log(size), sureness.mean(), surest]
        for counts in self.counts:
            parts = weigh(csr_array(members @ counts), "lnc")  # idf would hide a common subject
            cosines = (parts @ parts.T).toarray().astype(float)
            np.fill_diagonal(cosines, 1)
            halves = _across(_gram(cosines), len(starts))
            features += [np.sqrt(cosines.diagonal(1)).mean(), halves.min()]
        lengths = np.log1p(members @ self.counts[0].sum(axis=1))
        openings = self.gaps[starts[1:], : segment_cues.COUNT].mean(axis=0)
        return np.array([*features, lengths.mean(), lengths.min(), *openings])


def _over_spans(amounts: Floats) -> Floats:
    totals = np.append(0, amounts.cumsum())
    return np.maximum(totals - totals[:, None], 0)


def _rarity(counts: csr_array) -> Floats:
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + 10) / np.maximum(df, 1))


def _cosines(counts: csr_array) -> Floats:
    vectors = weigh(counts, "ltc", _rarity(counts))
    cosines = (vectors @ vectors.T).toarray().astype(float)
    np.fill_diagonal(cosines, 1)  # for a sentence without words too
    return cosines


def _gram(similarities: Floats) -> Floats:
    """The sums of similarities over the sentences before each two gaps."""
    return np.pad(similarities.cumsum(axis=0).cumsum(axis=1), (1, 0))


def _ties_of_ends(similarities: Floats) -> list[Floats]:
    """How much each span's first sentence has in common with the rest, and how much its last."""
    above = np.triu(similarities, 1)
    sums = (above.cumsum(axis=1), above[::-1].cumsum(axis=0)[::-1])
    return [np.pad(one, ((0, 1), (1, 0))) for one in sums]


def _cohesion(gram: Floats, count: Floats) -> list[Floats]:
    """What a span's sentences have in common, as spherical and plain k-means would measure it."""
    inside = np.maximum(gram.diagonal() + gram.diagonal()[:, None] - 2 * gram, 0)
    return [np.sqrt(inside) - np.sqrt(count - 1), inside / count]


def _across(gram: Floats, reach: int) -> Floats:
    """The root of the cosine between the sentences on the two sides of each inner gap."""
    gap = np.arange(1, len(gram) - 1)
    first, last = np.maximum(gap - reach, 0), np.minimum(gap + reach, len(gram) - 1)
    shared = gram[gap, last] - gram[first, last] - gram[gap, gap] + gram[first, gap]
    left, right = (gram[gap, gap] + gram[end, end] - 2 * gram[gap, end] for end in (first, last))
    return np.sqrt(np.maximum(shared, 0) / np.sqrt(left * right))


def _echoes(terms: csr_array) -> list[Floats]:
    """The shares of each sentence's terms that are only in the sentences before it, or after it.

    A lead brings in the words that its story goes on to use.
    """
    present = terms.toarray() > 0
    before = np.pad(present.cumsum(axis=0), ((1, 0), (0, 0)))
    at = np.arange(len(present))
    earlier = before[at] > before[np.maximum(at - NEAR, 0)]
    later = before[np.minimum(at + 1 + NEAR, len(at))] > before[at + 1]
    weights = present * _rarity(terms)
    whole = np.maximum(weights.sum(axis=1), 1)
    kinds = (earlier & ~later, later & ~earlier, earlier & later)
    return [np.sqrt((weights * kind).sum(axis=1) / whole) for kind in kinds]
