"""Link detection: whether two documents report the same event, and what they share."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from engine.arrays import Floats
from engine.text.analysis import Span
from engine.text.tokens import PART, Tokens
from engine.topics import links_weights
from engine.topics.links_features import Account, Background, agreement, weighty
from engine.topics.marks import BAR, Marks, likelihood, support

Pair = tuple[Tokens, Tokens]
Written = dict[str, str]

SHOWN = 12  # shared terms of each kind
INFORMED = 400  # documents that are enough to say which words are rare


class Link(NamedTuple):
    score: float  # 0 to 1
    # What both have, the most telling first: each term, and how the first document writes it.
    names: dict[str, str]
    numbers: dict[str, str]
    words: dict[str, str]
    by_meaning: bool = False

    @property
    def same(self) -> bool:
        return self.score >= 0.5

    @property
    def points(self) -> int:
        """Out of 100, rounded down so that 50 always means the same event."""
        return int(100 * self.score)

    def ranges(self, spans: Sequence[Span]) -> list[tuple[int, int]]:
        """Where the shared terms are among a text's tokens."""
        shared = self.names | self.numbers | self.words
        return [span[:2] for span in spans if span.term.replace(PART, "") in shared]


def link(pairs: Sequence[Pair], others: Iterable[Tokens] = ()) -> list[Link]:
    """Judge pairs. They, and any `others`, show which words are rare."""
    if not pairs:
        return []
    background = Background([*others, *(document for pair in pairs for document in pair)])
    trust = min(math.log(max(background.size / 2, 1)) / math.log(INFORMED / 2), 1)
    measures = features(pairs, background)
    informed, alone = climb(measures, links_weights.STEPS), measures @ links_weights.ALONE
    scores = np.where(measures[:, 0] > 0, expit(trust * informed + (1 - trust) * alone), 0)
    return [
        Link(round(float(score), 4), *_shared(pair, background))
        for pair, score in zip(pairs, scores, strict=True)
    ]


def across(found: Link, pair: Pair, cosine: float) -> Link:
    """The link of two documents in different languages, given the cosine of their meanings."""
    score = likelihood(cosine + support(*map(Marks.of, pair)) - BAR)
    return found._replace(score=round(score, 4), by_meaning=True)


def climb(measures: Floats, steps: Sequence[float]) -> Floats:
    """Log odds. Each three numbers are a measure, a cut, and what passing that cut adds."""
    columns, cuts, heights = np.reshape(steps, (-1, 3)).T
    return (measures[:, columns.astype(int)] > cuts) @ heights


def features(pairs: Sequence[Pair], background: Background) -> Floats:
    """Each pair's agreement, its two lengths, and 1."""
    rows = []
    for pair in pairs:
        a, b = (Account.of(document, background) for document in pair)
        rows.append([*agreement(a, b), *sorted(math.log1p(len(one.whole)) for one in (a, b))])
    return np.column_stack([rows, np.ones(len(rows))])


def _shared(pair: Pair, background: Background) -> tuple[Written, Written, Written]:
    a, b = (Account.of(document, background).whole for document in pair)
    tokens = [token for document in pair for token in weighty(document)]
    written = {term: word.replace("_", " ") for word, term in reversed(tokens)}
    plain = {term for word, term in tokens if not word[0].isupper()}
    names, numbers, words = dict[str, str](), dict[str, str](), dict[str, str]()
    for term in sorted(a.keys() & b.keys(), key=lambda term: (-a[term] * b[term], term)):
        kind = numbers if term[0].isdigit() else words if term in plain else names
        if len(kind) < SHOWN:
            kind[term] = written[term]
    return names, numbers, words
