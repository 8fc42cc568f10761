"""The vectors that are clustered where languages mix: meanings, seen from what is usual."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.cluster.geometry import unit
from engine.cluster.items import Item
from engine.vectors.meaning import directions

# With fewer documents outside the commonest language, words tell more. Some are only misdetected.
MIXED, MIXED_SHARE = 2, 0.05
PADDING = 10  # imagined documents without a direction, so that a few do not make a mean


def commonest(items: Sequence[Item]) -> str:
    counts = Counter(item.tokens.language for item in items)
    return max(sorted(counts), key=counts.__getitem__, default="")


def is_mixed(items: Sequence[Item]) -> bool:
    main = commonest(items)
    others = sum(item.tokens.language != main for item in items)
    return others >= max(MIXED, MIXED_SHARE * len(items))


@dataclass(frozen=True)
class Sense:
    """One origin serves all languages: a language's own mean holds its favourite subjects too."""

    encoder: str  # the name of the model whose vectors these are
    language: str  # the commonest
    origin: Floats

    @classmethod
    def learn(cls, items: Sequence[Item], encoder: str) -> "Sense":
        total = directions([item.vector for item in items]).sum(axis=0)
        return cls(encoder, commonest(items), total / (len(items) + PADDING))

    def vectors(self, items: Sequence[Item]) -> csr_array:
        """Unit rows, and an empty one for an item without a vector."""
        blank = bytes(len(self.origin))
        rows = directions([item.vector or blank for item in items]).reshape(len(items), len(blank))
        return csr_array(unit(rows - self.origin) * rows.any(axis=1, keepdims=True))
