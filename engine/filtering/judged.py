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
ALIKE = 0.15  # the cosine from which a vote bears on another
TURN = 0.7  # the cosines of unopposed contrary votes, added up, that overrule an earlier one
OVERRULED = 0.002  # what is left of its trust: less than a document of the backdrop has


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
        trust = 0.5 ** (ages / HALF_LIFE) * np.where(_is_overruled(rows, is_liked), OVERRULED, 1)
        return cls(rows, backdrop.sample(counts.hashes), counts.hashes, is_liked, is_vote, trust)

    def without(self, hashes: Hashes) -> "Judged":
        """As if no document had these terms."""
        kept = ~np.isin(self.hashes, hashes)
        if kept.all():
            return self
        rows, sample = self.rows[:, kept], self.sample[:, kept]
        return replace(self, rows=rows, sample=sample, hashes=self.hashes[kept])


def _is_overruled(rows: csr_array, is_liked: Bools) -> Bools:
    """Whether the verdicts on documents like each one used to agree with it, and have turned.

    A lone no among yeses is not overruled by more yeses: it marks where the interest ends.
    """
    cosines = (rows @ rows.T).toarray()
    cosines[cosines < ALIKE] = 0
    agreeing = cosines * (is_liked[:, None] == is_liked)
    is_after_last = agreeing[:, ::-1].cumsum(axis=1)[:, ::-1] == 0
    contrary = cosines - agreeing
    since, before = (contrary * is_after_last).sum(axis=1), (contrary * ~is_after_last).sum(axis=1)
    return (since >= TURN) & (agreeing.sum(axis=1) > before)
