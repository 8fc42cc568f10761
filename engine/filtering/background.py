"""What is usual in a stream, against which a likeness to a story is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Hashes, Ints, pack, unpack
from engine.numbering import GOLDEN
from engine.text.tokens import Tokens
from engine.topics.centroids import heaviest
from engine.topics.rarity import Rarity
from engine.topics.weights import Evidence
from engine.vectors.weighting import weigh

FORMAT = 1
BITS = 18  # of the slots that terms share in the mean vector
DAYS = 1 << 12  # days eleven years apart share a count
WEEK = np.arange(-3, 4)
DAMPING = 0.75  # the power of tf: a logarithm says too little about what a report keeps repeating
MEMORY = 20_000  # documents; older ones fade from the mean vector
# A young stream is padded with imagined documents, as alike as those of a general newswire.
PRIOR, PRIOR_LIKENESS = 100, 0.006


@dataclass(frozen=True)
class Vectors:
    """Documents as (documents, terms) rows of unit length, and the hash of each column's term."""

    matrix: csr_array
    hashes: Hashes
    days: Floats

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, rows: slice | Ints | list[int]) -> "Vectors":
        return Vectors(self.matrix[rows], self.hashes, self.days[rows])


def _evidence(documents: Sequence[Tokens]) -> Evidence:
    """Words alone, in every language: single characters make all Chinese reports look alike."""
    return Evidence.of([document._replace(language="") for document in documents])


def _slots(hashes: Hashes) -> Ints:
    return (hashes * np.uint64(GOLDEN) >> np.uint64(64 - BITS)).astype(np.intp)


def _dates(days: Sequence[float] | Floats) -> Ints:
    return np.floor(days).astype(np.intp) % DAYS


@dataclass
class Background:
    """Its size is fixed, however long the stream."""

    rarity: Rarity = field(default_factory=Rarity)
    total: Floats = field(default_factory=lambda: np.zeros(1 << BITS, np.float32))  # of vectors
    documents: float = 0
    calendar: Ints = field(default_factory=lambda: np.zeros(DAYS, np.int64))  # documents a day

    @classmethod
    def load(cls, data: bytes) -> "Background":
        if not data:
            return cls()
        arrays = unpack(data, FORMAT)
        rarity = Rarity.load(arrays["rarity"].tobytes())
        return cls(rarity, arrays["total"], float(arrays["documents"]), arrays["calendar"])

    def dump(self) -> bytes:
        return pack(vars(self) | {"rarity": np.frombuffer(self.rarity.dump(), np.uint8)}, FORMAT)

    def learn(self, documents: Sequence[Tokens], days: Sequence[float]) -> Vectors:
        """Take in a batch, and return its vectors."""
        evidence = _evidence(documents)
        self.rarity.learn(evidence.counts)
        self.count(days)
        vectors = self._weigh(evidence, days)
        np.add.at(self.total, _slots(vectors.hashes), vectors.matrix.sum(axis=0))
        self.documents += len(vectors)
        if self.documents > MEMORY:
            self.total *= MEMORY / self.documents
            self.documents = MEMORY
        return vectors

    def count(self, days: Sequence[float]) -> None:
        """Take in the days of documents, without their words."""
        self.calendar += np.bincount(_dates(days), minlength=DAYS)

    def vectors(self, documents: Sequence[Tokens], days: Sequence[float]) -> Vectors:
        return self._weigh(_evidence(documents), days)

    def likeness(self, hashes: Hashes) -> Floats:
        """The mean vector: its product with a unit vector is that one's mean cosine."""
        return self.total[_slots(hashes)] / np.float32(self.documents + PRIOR)

    @property
    def least_likeness(self) -> float:
        """What the imagined documents add to every mean cosine."""
        return PRIOR * PRIOR_LIKENESS / (self.documents + PRIOR)

    def crowds(self, days: Floats) -> Ints:
        """The number of documents in the week around each day."""
        return self.calendar[(_dates(days)[:, None] + WEEK) % DAYS].sum(axis=1)

    def _weigh(self, evidence: Evidence, days: Sequence[float]) -> Vectors:
        counts = evidence.counts
        weights = (self.rarity.idf(counts.hashes) * evidence.emphasis).astype(np.float32)
        matrix = weigh(heaviest(weigh(counts.matrix.power(DAMPING), "ntn", weights)), "nnc")
        return Vectors(matrix, counts.hashes, np.array(days, float))
