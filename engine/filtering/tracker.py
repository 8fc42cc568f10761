"""Adaptive topic tracking: a story is its examples, and its latest sure reports. Allan 2002."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from engine.arrays import Bools, Floats, Ints, pack, unpack
from engine.filtering.background import Background, Vectors
from engine.filtering.odds import WEIGHTS, Weights, cues, log_odds
from engine.topics.centroids import decode, encode, heaviest
from engine.vectors.similarity import squared_lengths
from engine.vectors.weighting import weigh

FORMAT = 1
STEP = 50  # documents scored before the trackers adapt
# A document is learned if its score is sure, and it has this cosine with the examples themselves.
# What was learned never outweighs them, so no chain of similar documents leads the tracker away.
SURE, TETHER = 4.0, 0.15
RATE, FADING = 0.4, 0.85  # a learned document's weight, and what is left of it after each next one
STRICTNESS = 1.5  # log odds by which a tracker is stricter each time its noes per yes grow e-fold
VETO = 30.0  # log odds lost for each unit of cosine by which a rejected document is nearer


@dataclass(frozen=True)
class Tracker:
    """Its vectors are in the stored form of centroids."""

    anchor: bytes  # the reader's examples and yeses, at unit length
    recent: bytes  # what it has learned by itself
    rejected: tuple[bytes, ...]
    days: tuple[float, float]  # of the last example, and of the last document learned
    bar: float

    @classmethod
    def of(
        cls, examples: Vectors, learned: Vectors | None = None, rejected: Vectors | None = None
    ) -> "Tracker":
        """From the relevant documents and the rejected ones. `learned` is oldest first."""
        anchor = _unit(csr_array(np.ones((1, len(examples)), np.float32)) @ examples.matrix)
        recent = b""
        last_example = last_learned = float(examples.days[-1]) if examples else 0.0
        if learned:
            total = _shares(np.ones((1, len(learned)), bool)) @ learned.matrix
            recent, last_learned = encode(total, learned.hashes)[0], float(learned.days[-1])
        noes = tuple(encode(rejected.matrix, rejected.hashes)) if rejected else ()
        bar = STRICTNESS * float(np.log1p(len(noes) / max(len(examples), 1)))
        return cls(
            encode(anchor, examples.hashes)[0], recent, noes, (last_example, last_learned), bar
        )

    @classmethod
    def load(cls, data: bytes) -> "Tracker":
        arrays = unpack(data, FORMAT)
        terms = arrays["terms"].tobytes()
        anchor, recent, *rejected = (terms[start:end] for start, end in pairwise(arrays["bounds"]))
        days = tuple(arrays["days"].tolist())
        return cls(anchor, recent, tuple(rejected), days, float(arrays["bar"]))

    def dump(self) -> bytes:
        vectors = [self.anchor, self.recent, *self.rejected]
        terms = np.frombuffer(b"".join(vectors), np.uint8)
        bounds = np.cumsum([0, *map(len, vectors)])
        return pack({"terms": terms, "bounds": bounds, "days": self.days, "bar": self.bar}, FORMAT)


class Tracking(NamedTuple):
    scores: Floats  # (trackers, documents); a positive one is a match
    learned: Bools  # (trackers, documents)
    trackers: list[Tracker]  # afterwards


def track(
    trackers: Sequence[Tracker],
    documents: Vectors,
    background: Background,
    may_learn: Bools | None = None,
    weights: Weights = WEIGHTS,
) -> Tracking:
    """Score documents in order, for all trackers at once.

    `may_learn` says which documents, or which (tracker, document) pairs, may be learned.
    """
    count, shape = len(trackers), (len(trackers), len(documents))
    stored = [one.anchor for one in trackers] + [one.recent for one in trackers]
    rows, hashes = decode(stored + [v for one in trackers for v in one.rejected], documents.hashes)
    anchors, recents, rejected = rows[:count], rows[count : 2 * count], rows[2 * count :]
    owners = np.repeat(np.arange(count), [len(one.rejected) for one in trackers])
    matrix = documents.matrix.copy()
    matrix.resize(len(documents), len(hashes))
    documents = Vectors(matrix, hashes, documents.days)
    days = np.array([one.days for one in trackers]).reshape(count, 2)
    bars = np.array([one.bar for one in trackers])[:, None]

    scores, learned = np.empty(shape, np.float32), np.ones(shape, bool)
    if may_learn is not None:
        learned &= may_learn
    stories = _stories(anchors, recents)
    for start in range(0, len(documents), STEP):
        at = slice(start, start + STEP)
        step = documents[at]
        odds = log_odds(cues(stories, days, step, background), weights) - bars
        tethers = (anchors @ step.matrix.T).toarray()
        scores[:, at] = odds - VETO * _excess(rejected, owners, step, tethers)
        learned[:, at] &= (scores[:, at] >= SURE) & (tethers >= TETHER)
        if (sure := learned[:, at]).any():
            left = diags_array((FADING ** sure.sum(axis=1)).astype(np.float32))
            recents = heaviest(csr_array(left @ recents + _shares(sure) @ step.matrix))
            stories = _stories(anchors, recents)
            last = step.days[::-1][sure[:, ::-1].argmax(axis=1)]
            days[:, 1] = np.where(sure.any(axis=1), last, days[:, 1])
    after = [
        replace(one, recent=recent, days=(one.days[0], day))
        for one, recent, day in zip(
            trackers, encode(recents, hashes), days[:, 1].tolist(), strict=True
        )
    ]
    return Tracking(scores, learned, after)


def _unit(rows: csr_array) -> csr_array:
    return weigh(heaviest(rows), "nnc")


def _stories(anchors: csr_array, recents: csr_array) -> csr_array:
    lengths = np.sqrt(squared_lengths(recents))
    return _unit(anchors + diags_array(1 / np.maximum(lengths, 1)) @ recents)


def _shares(learned: Bools) -> csr_array:
    """The weight that is left to each learned document after the last one."""
    later = learned.sum(axis=1, keepdims=True) - learned.cumsum(axis=1)
    return csr_array((learned * RATE * FADING**later).astype(np.float32))


def _excess(rejected: csr_array, owners: Ints, documents: Vectors, cosines: Floats) -> Floats:
    """By how much a tracker's nearest rejected document is nearer than its examples."""
    nearest = np.zeros_like(cosines)
    np.maximum.at(nearest, owners, (rejected @ documents.matrix.T).toarray())
    return np.maximum(nearest - cosines, 0)
