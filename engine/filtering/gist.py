"""What a profile means, whatever the words: facets over the vectors of the `meaning` extra.

They judge only documents in languages other than the profile's own, where its words cannot.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from engine.arrays import Bools, Floats
from engine.filtering.backdrop import PADDING
from engine.filtering.judged import HALF_LIFE
from engine.filtering.learning import Lesson
from engine.filtering.settings import Settings
from engine.filtering.threshold import shift

# Round values, chosen on the sets in docs/profiles-method.md. Bars are in spreads above the usual.
BAR, LOWEST_BAR = 3.5, 2.5  # until votes show otherwise, and however many the yeses
STEP = 0.5  # of "fewer" or "more"
SLOPE = 1.5  # log odds
RIDGE = 0.5
# A small backdrop is padded with imagined documents, spread like those of a general collection.
IMAGINED = 0.1 * ndtri((np.arange(PADDING) + 0.5) / PADDING)


class Meanings(NamedTuple):
    """A unit row for each of a lesson's texts."""

    descriptions: Floats
    examples: Floats
    votes: Floats


def own_languages(lesson: Lesson) -> list[str]:
    """Of its description and examples, or else of its first vote. Later votes add none."""
    given = [*lesson.descriptions, *lesson.examples] or [one for one, _ in lesson.votes[:1]]
    return sorted({one.language for one in given})


def learn_gist(lesson: Lesson, meanings: Meanings, backdrop: Floats, settings: Settings) -> bytes:
    """The stored form: a line of JSON, then each facet's weights and bias. Empty if none."""
    width = max(rows.shape[1] for rows in (*meanings, backdrop))
    lines, examples, votes, backdrop = (
        rows if rows.size else np.zeros((len(rows), width)) for rows in (*meanings, backdrop)
    )
    languages = own_languages(lesson)
    is_yes = np.array([verdict for _, verdict in lesson.votes], bool)
    is_abroad = np.array([one.language not in languages for one, _ in lesson.votes], bool)
    trust = 0.5 ** (np.arange(len(votes))[::-1] / HALF_LIFE)
    usual = backdrop.sum(axis=0) / (len(backdrop) + PADDING)

    def facet(given: Floats, counts: Bools, is_telling: Bools) -> Floats:
        rows = np.vstack([given, votes[counts]])
        liked = np.append(np.ones(len(given)), is_yes[counts])
        weights, own = _fit(rows - usual, liked, np.append(np.ones(len(given)), trust[counts]))
        centre, spread = _usual_scores(backdrop @ weights, usual @ weights)
        held_out = votes @ weights
        held_out[counts] -= own[len(given) :]
        odds = SLOPE * ((held_out - centre) / spread - BAR)
        # Words chose the other votes' documents, so those say nothing of where this line belongs.
        moved = shift(odds, is_yes, trust * (is_telling | (odds >= 0))) / SLOPE
        bar = max(BAR - moved, LOWEST_BAR) - STEP * settings.eagerness
        return SLOPE * np.append(weights / spread, -centre / spread - bar)

    # The lines and the examples stand alone too, so that votes on one interest drown no other.
    interests = [*lines[:, None], examples]
    facets = [facet(one, ~is_yes, np.zeros_like(is_yes)) for one in interests if one.any()]
    if votes[is_yes].any():
        facets.append(facet(examples, np.ones_like(is_yes), is_abroad))
    head = f"{json.dumps([languages, len(facets)])}\n".encode()
    return head + np.array(facets, "<f4").tobytes() if facets else b""


def _fit(rows: Floats, targets: Floats, trust: Floats) -> tuple[Floats, Floats]:
    """Ridge regression's unit direction, and how much of its score each row owes to itself."""
    inverse = np.linalg.inv(rows @ rows.T + np.diag(RIDGE / trust))
    duals = inverse @ targets
    weights = duals @ rows
    length = max(float(np.linalg.norm(weights)), 1e-9)
    return weights / length, duals * (1 / np.diag(inverse) - RIDGE / trust) / length


def _usual_scores(scores: Floats, mean: float) -> tuple[float, float]:
    """Their median, and their spread beneath it, which the relevant documents do not widen.

    A document that is like nothing in the corpus scores 0, and must not stand out for that.
    """
    scores = np.append(scores, mean + IMAGINED)
    median = float(np.median(scores))
    return max(median, 0), float(np.sqrt(np.mean((scores[scores <= median] - median) ** 2)))


class Gists:
    """Those of many profiles, by their places."""

    def __init__(self, stored: Sequence[bytes]) -> None:
        self._languages: dict[int, list[str]] = {}
        self.facets: dict[int, Floats] = {}
        for at, one in enumerate(stored):
            if one:
                head, body = one.split(b"\n", 1)
                self._languages[at], count = json.loads(head)
                self.facets[at] = np.frombuffer(body, "<f4").reshape(count, -1)

    def judges(self, profile: int, language: str) -> bool:
        return profile in self.facets and language not in self._languages[profile]

    def match(
        self, vectors: Floats, languages: Sequence[str], also: Sequence[tuple[int, int]] = ()
    ) -> Iterator[tuple[int, int, float]]:
        """(profile, document, log odds) of the matches, and of the pairs in `also` it judges."""
        spoken, is_read = np.array(languages, str), vectors.any(axis=1)
        pairs = np.array(also, int).reshape(-1, 2)
        for language in np.unique(spoken[is_read]).tolist():
            if not (profiles := [at for at in self.facets if self.judges(at, language)]):
                continue
            documents = np.flatnonzero(is_read & (spoken == language))
            facets = np.vstack([self.facets[at] for at in profiles])
            scores = facets[:, :-1] @ vectors[documents].T + facets[:, -1:]
            ends = np.cumsum([len(self.facets[at]) for at in profiles])
            best = np.array([part.max(axis=0) for part in np.split(scores, ends[:-1])])
            is_wanted = best >= 0
            asked = pairs[np.isin(pairs[:, 0], profiles) & np.isin(pairs[:, 1], documents)].T
            is_wanted[np.searchsorted(profiles, asked[0]), documents.searchsorted(asked[1])] = True
            rows, columns = np.nonzero(is_wanted)
            found = np.take(profiles, rows), documents[columns], best[rows, columns]
            yield from zip(*(part.tolist() for part in found), strict=True)
