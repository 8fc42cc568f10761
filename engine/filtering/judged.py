"""The documents that a reader has judged, as vectors, and how far each verdict still holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Hashes
from engine.filtering.backdrop import Backdrop, count_parts
from engine.text.tokens import Tokens

HALF_LIFE = 100  # later votes, after which a vote counts half
ALIKE = (0.03, 0.09)  # the cosines at which a vote begins to bear on another, and does so fully
GRACE = 2.5  # noes on its like that a yes withstands; each further one halves it
MOST_HALVINGS = 20  # so that a cost stays far from underflow


class Fit(NamedTuple):
    """What a method has learned. Scores are on the method's own scale."""

    weights: Floats
    held_out: Floats  # each judged document's score, had it been left out
    bar: float  # the score that is worth delivering, until votes show otherwise


@dataclass(frozen=True)
class Judged:
    """The examples, then the votes, oldest first."""

    rows: csr_array
    sample: csr_array  # the backdrop's documents, over the same terms
    hashes: Hashes
    is_liked: Bools
    is_vote: Bools
    trust: Floats  # from 0, for a verdict that does not count, to 1

    @classmethod
    def of(
        cls, examples: Sequence[Tokens], votes: Sequence[tuple[Tokens, bool]], backdrop: Backdrop
    ) -> "Judged":
        counts = count_parts([*examples, *(document for document, _ in votes)])
        rows = backdrop.vectors(counts)
        is_liked = np.array([True] * len(examples) + [is_yes for _, is_yes in votes], bool)
        is_vote = np.arange(len(is_liked)) >= len(examples)
        ages = np.arange(len(is_liked))[::-1] * is_vote
        trust = 0.5 ** np.minimum(ages / HALF_LIFE + _wear(rows, is_liked), MOST_HALVINGS)
        return cls(rows, backdrop.sample(counts.hashes), counts.hashes, is_liked, is_vote, trust)

    def without(self, hashes: Hashes) -> "Judged":
        """As if no document had these terms."""
        kept = ~np.isin(self.hashes, hashes)
        if kept.all():
            return self
        rows, sample = self.rows[:, kept], self.sample[:, kept]
        return replace(self, rows=rows, sample=sample, hashes=self.hashes[kept])


def _wear(rows: csr_array, is_liked: Bools) -> Floats:
    """For each yes, the surplus of noes in the latest votes on similar documents. Page 1954.

    Noes need no such rule: the line is drawn so low that later yeses outweigh them anyway.
    """
    bearing = np.triu(np.interp((rows @ rows.T).toarray(), ALIKE, (0, 1)), 1)
    surplus = (bearing * np.where(is_liked, -1, 1))[:, ::-1].cumsum(axis=1)
    return is_liked * (surplus.max(axis=1, initial=GRACE) - GRACE)
