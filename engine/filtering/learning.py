"""From what a reader has said and voted to a profile that the matcher can use."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Hashes
from engine.filtering import threshold
from engine.filtering.backdrop import Backdrop, count_parts
from engine.filtering.facets import MENTION, PASSING, Facet, Kind, dump
from engine.filtering.margin import separate
from engine.filtering.settings import NEAR, Settings
from engine.text.tokens import Tokens

MOST_VOTES = 300
TERMS = 200
HALF_LIFE = 150
STEP = 0.5
BAR = 0.2
GROW = 0.0
SLOPE = 15.0
TAIL, TAILW = 0.99, 0.0


class Lesson(NamedTuple):
    descriptions: Sequence[Tokens] = ()  # each may be a separate interest
    examples: Sequence[Tokens] = ()
    votes: Sequence[tuple[Tokens, bool]] = ()  # oldest first
    pinned: Sequence[str] = ()  # terms that always count strongly in favour
    struck: Sequence[str] = ()  # terms that count for nothing
    asked: Sequence[str] = ()  # the terms of a query, whose hits are delivered anyway


def _hashes(terms: Sequence[str]) -> Hashes:
    return count_parts([Tokens("", "", "\n" + " ".join(terms))]).hashes


def _heaviest(kind: Kind, hashes: Hashes, weights: Floats, bias: float) -> Facet:
    kept = np.argsort(-np.abs(weights), kind="stable")[: min(TERMS, np.count_nonzero(weights))]
    return Facet(kind, hashes[kept], weights[kept], bias)


def learn(lesson: Lesson, backdrop: Backdrop, settings: Settings) -> bytes:
    votes = lesson.votes[-MOST_VOTES:]
    struck = _hashes(lesson.struck)
    counts = count_parts([*lesson.examples, *(one for one, _ in votes)])
    kept = ~np.isin(counts.hashes, struck)
    rows, hashes = backdrop.vectors(counts), counts.hashes
    rows.data *= kept[rows.indices]
    is_liked = np.array([True] * len(lesson.examples) + [yes for _, yes in votes], bool)
    start = len(lesson.examples)
    trust = np.append(np.ones(start), 0.5 ** (np.arange(len(votes))[::-1] / HALF_LIFE))
    sample = backdrop.sample(hashes)
    sample.data *= kept[sample.indices]
    none = hashes[:0], np.zeros(0)
    dislike, liked = Facet(Kind.DISLIKE, *none, -1), [Facet(Kind.GUARDED, *none, -4 * NEAR)]
    if is_liked.any():
        fit = separate(rows, is_liked, trust, sample)
        bar = BAR + GROW * np.log(is_liked.sum() / 3)
        if TAILW:
            bar += TAILW * np.quantile(sample @ fit.weights, TAIL)
        odds = SLOPE * (fit.held_out[start:] - bar)
        bias = threshold.shift(odds, is_liked[start:], trust[start:]) - SLOPE * bar
        liked = [_heaviest(Kind.LEARNED, hashes, SLOPE * fit.weights, bias)]
    if not is_liked.all() and (lesson.asked or lesson.descriptions):
        rows.data *= ~np.isin(hashes, _hashes(lesson.asked))[rows.indices]
        fit = separate(rows, ~is_liked, trust, sample)
        dislike = _heaviest(Kind.DISLIKE, hashes, SLOPE * fit.weights, -SLOPE * BAR)
    for line in lesson.descriptions:
        words = np.setdiff1d(count_parts([line]).hashes, struck)
        if len(words):
            weights = np.sqrt(backdrop.idf(words))
            liked.append(
                Facet(
                    Kind.GUARDED,
                    words ^ MENTION,
                    4 * weights / weights.sum() / (PASSING * 0.9 * len(words) ** -0.4),
                    -4,
                )
            )
    if len(pins := _hashes(lesson.pinned)):
        liked.append(Facet(Kind.LEARNED, pins ^ MENTION, np.full(len(pins), 6), -4))
    return dump(
        [dislike, *(one._replace(bias=one.bias + STEP * settings.eagerness) for one in liked)]
    )
