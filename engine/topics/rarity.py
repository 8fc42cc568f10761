"""Document frequencies of an endless stream, in a table that never grows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Hashes, Ints, pack, unpack
from engine.vectors.counts import Counts

FORMAT = 1
SLOTS = 1 << 18  # terms share slots, but most terms are rare, and so mislead nobody
MOST_DOCUMENTS = 50_000  # beyond them all counts are halved, so that they fit in 16 bits
PRIOR = 20  # imagined documents without any known term, so that a stream's first words have weight


def _slots(hashes: Hashes) -> Ints:
    return ((hashes ^ (hashes >> np.uint64(32))) % np.uint64(SLOTS)).astype(np.intp)


@dataclass
class Rarity:
    df: NDArray[np.uint16] = field(default_factory=lambda: np.zeros(SLOTS, np.uint16))
    documents: int = 0

    @classmethod
    def load(cls, data: bytes) -> "Rarity":
        if not data:
            return cls()
        arrays = unpack(data, FORMAT)
        return cls(arrays["df"], int(arrays["documents"]))

    def dump(self) -> bytes:
        return pack({"df": self.df, "documents": self.documents}, FORMAT)

    def learn(self, counts: Counts) -> None:
        seen = np.bincount(counts.matrix.indices, minlength=len(counts.hashes))
        df = self.df.astype(np.int64)
        np.add.at(df, _slots(counts.hashes), seen)
        self.documents += counts.matrix.shape[0]
        while self.documents > MOST_DOCUMENTS:
            df, self.documents = df // 2, self.documents // 2
        self.df = np.minimum(df, self.documents).astype(np.uint16)

    def idf(self, hashes: Hashes) -> Floats:
        df = np.maximum(self.df[_slots(hashes)], 1)
        return np.log((self.documents + PRIOR) / df.astype(np.float32))
