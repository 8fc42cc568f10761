"""Words and phrases as semantic codes: those of a thesaurus, or learned clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Hashes
from engine.vectors.counts import Counts, Stream, read
from engine.vectors.phrases import LONGEST, count_phrases, phrase_hash
from engine.vectors.selection import best
from engine.vectors.similarity import unit
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh

MOST_ENTRIES = 20_000  # the most frequent words and phrases are clustered
FEW_DOCUMENTS = 200  # below this, even a word that was seen once is needed
AXES, ROUNDS = 100, 10  # of the latent space, and of k-means in it
SOFT_CLUSTERS = 3  # that one word belongs to


def _entries(stream: Stream, title_weight: float) -> Counts:
    return count_phrases(stream, title_weight, 1, LONGEST)


def _nearness(vectors: csr_array, clusters: int) -> Floats:
    """The cosine of each column to each centre, by spherical k-means in a latent space."""
    from sklearn.utils.extmath import randomized_svd

    axes, strengths, _ = randomized_svd(vectors.T, AXES, n_iter=3, random_state=0)
    places, size = unit(axes * strengths), len(axes)
    centres = places[np.random.default_rng(0).permutation(size)[:clusters]]
    for _ in range(ROUNDS):
        nearest = (places @ centres.T).argmax(axis=1)
        held = (np.ones(size, np.float32), (nearest, np.arange(size)))
        centres = unit(csr_array(held, (len(centres), size)) @ places)
    return places @ centres.T


@dataclass(frozen=True)
class Codebook:
    hashes: Hashes  # of the words and phrases, sorted
    shares: csr_array  # (words and phrases, codes); each row adds up to one

    @classmethod
    def of(cls, thesaurus: Mapping[str, Sequence[str]]) -> "Codebook":
        """From terms, or a few with spaces between. One with several codes is shared among them."""
        stream = read(list(thesaurus))
        codes = sorted({code for own in thesaurus.values() for code in own})
        column = {code: at for at, code in enumerate(codes)}
        rows: dict[int, set[int]] = {}
        for (start, end), own in zip(pairwise(stream.bounds), thesaurus.values(), strict=True):
            key = phrase_hash(stream.hashes[start:end].tolist())
            rows.setdefault(key, set()).update(column[code] for code in own)
        keys = sorted(rows)
        arrays = (
            np.array([1 / len(rows[key]) for key in keys for _ in rows[key]], np.float32),
            np.array([at for key in keys for at in sorted(rows[key])], np.int32),
            np.cumsum([0, *(len(rows[key]) for key in keys)]),
        )
        return cls(np.array(keys, np.uint64), csr_array(arrays, (len(keys), len(codes))))

    @classmethod
    def learn(cls, stream: Stream, clusters: int, is_soft: bool) -> "Codebook":
        """Cluster the words and phrases that occur in like documents. No label is looked at."""
        counts = _entries(stream, 1)
        entries = Vocabulary.of(counts)
        is_word = np.isin(entries.hashes, stream.hashes) & (entries.documents < FEW_DOCUMENTS)
        is_frequent = np.isin(np.arange(len(entries)), best(entries.df, MOST_ENTRIES))
        entries = entries.only(is_frequent & (is_word | (entries.df > 1)))
        if not len(entries):
            return cls.of({})
        vectors = weigh(entries.vectors(counts), "ltc", idf(entries.df, entries.documents + 1))
        nearness = _nearness(vectors, clusters)
        width = min(SOFT_CLUSTERS if is_soft else 1, nearness.shape[1])
        nearest = np.argpartition(nearness, -width, axis=1)[:, -width:]
        # Fuzzy c-means with m = 2: a share is inverse to the squared distance.
        shares = 1 / np.maximum(1 - np.take_along_axis(nearness, nearest, axis=1), 1e-3)
        shares /= shares.sum(axis=1, keepdims=True)
        arrays = (shares.ravel(), nearest.ravel(), np.arange(len(entries) + 1) * width)
        return cls(entries.hashes, csr_array(arrays, nearness.shape))

    def count(self, stream: Stream, title_weight: float) -> Counts:
        """How often each code occurs. A code's hash is its column."""
        counts, width = _entries(stream, title_weight), self.shares.shape[1]
        matrix = csr_array((counts.matrix.shape[0], width), dtype=np.float32)
        if len(self.hashes):
            matrix = Vocabulary(self.hashes).vectors(counts) @ self.shares
        return Counts(matrix, np.arange(width, dtype=np.uint64))
