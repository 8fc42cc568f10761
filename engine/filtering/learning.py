"""From what a reader has said and voted to a profile that the matcher can use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Hashes
from engine.filtering.backdrop import Backdrop, count_parts
from engine.filtering.facets import Facet, Kind, dump, features
from engine.filtering.judged import Fit, Judged
from engine.filtering.margin import separate
from engine.filtering.rocchio import feed_back
from engine.filtering.settings import NEAR, Settings
from engine.filtering.stated import described, fallback, pinned
from engine.filtering.threshold import shift
from engine.text.tokens import Tokens

MOST_VOTES = 300  # the latest; an older one would count an eighth at most
# Round values from a flat optimum on the streams in docs/profiles-method.md.
TERMS, FEWER_TERMS = 300, 100  # kept of the main facet, and of the others
SLOPE = 20.0  # log odds for each unit of a method's score
LEAST_BAR = 2.0  # log odds; however many the yeses, a document must have something in its favour
CLEARLY = 0.15  # the score from which a document is like the rejected ones
EAGERNESS = 1.25  # times that each step towards "more" multiplies what speaks for a document


class Lesson(NamedTuple):
    descriptions: Sequence[Tokens] = ()  # each may be a separate interest
    examples: Sequence[Tokens] = ()
    votes: Sequence[tuple[Tokens, bool]] = ()  # oldest first
    pinned: Sequence[str] = ()  # terms that always count strongly in favour
    struck: Sequence[str] = ()  # terms that count for nothing
    asked: Sequence[str] = ()  # the terms of a query, whose hits are delivered anyway


def learn(lesson: Lesson, backdrop: Backdrop, settings: Settings) -> bytes:
    """The profile in its stored form, which any later backdrop can be used with."""
    struck, votes = _hashes(lesson.struck), lesson.votes[-MOST_VOTES:]
    pins, asked = (np.setdiff1d(_hashes(one), struck) for one in (lesson.pinned, lesson.asked))
    lines = [np.setdiff1d(count_parts([line]).hashes, struck) for line in lesson.descriptions]
    is_rocchio = settings.method == "rocchio"
    examples = [*(lesson.descriptions if is_rocchio else ()), *lesson.examples]
    judged = Judged.of(examples, votes, backdrop).without(np.append(struck, pins))

    dislike, disliked = _dislike(judged.without(np.concatenate([asked, *lines])))
    facets = [described(line, backdrop) for line in lines if len(line)]
    facets = list(_corrected(facets, votes, judged, disliked, backdrop))
    if judged.is_liked.any():
        fit = feed_back(judged, settings) if is_rocchio else separate(judged)
        facets.append(main := _learned(fit, judged, TERMS))
        if not is_rocchio:
            facets += _neglected(judged, SLOPE * fit.held_out + main.bias)
    facets = [one._replace(weights=one.weights * EAGERNESS**settings.eagerness) for one in facets]
    if len(pins) or not facets:
        facets.append(fallback(asked))
    return dump([dislike, *(pinned(one, pins) for one in facets)])


def _hashes(terms: Sequence[str]) -> Hashes:
    return count_parts([Tokens("", "", " ".join(terms))]).hashes


def _facet(kind: Kind, fit: Fit, judged: Judged, size: int, bias: float) -> Facet:
    kept = np.argsort(-np.abs(fit.weights), kind="stable")[:size]
    kept = kept[fit.weights[kept] != 0]
    return Facet(kind, judged.hashes[kept], SLOPE * fit.weights[kept], bias)


def _learned(fit: Fit, judged: Judged, size: int) -> Facet:
    odds = SLOPE * (fit.held_out - fit.bar)
    bias = shift(odds, judged.is_liked, judged.trust * judged.is_vote) - SLOPE * fit.bar
    return _facet(Kind.LEARNED, fit, judged, size, min(bias, -LEAST_BAR))


def _neglected(judged: Judged, odds: Floats) -> list[Facet]:
    """Examples that are unlike all the yeses get a facet of their own, so as not to be drowned."""
    is_neglected = ~judged.is_vote & (odds < -NEAR)
    if not (is_neglected.any() and (judged.is_liked & judged.is_vote).any()):
        return []
    alone = replace(judged, trust=judged.trust * (is_neglected | ~judged.is_liked))
    return [_learned(separate(alone), alone, FEWER_TERMS)]


def _dislike(judged: Judged) -> tuple[Facet, Floats]:
    """Also what it would take off each vote's score, had that vote been left out."""
    if judged.is_liked.all():
        fit = Fit(np.zeros(len(judged.hashes)), np.zeros(len(judged.trust)), CLEARLY)
    else:
        fit = separate(replace(judged, is_liked=~judged.is_liked))
    facet = _facet(Kind.DISLIKE, fit, judged, FEWER_TERMS, -SLOPE * CLEARLY)
    return facet, SLOPE * np.maximum(fit.held_out[judged.is_vote] - CLEARLY, 0)


def _corrected(
    facets: Sequence[Facet],
    votes: Sequence[tuple[Tokens, bool]],
    judged: Judged,
    disliked: Floats,
    backdrop: Backdrop,
) -> Iterator[Facet]:
    """A description grows stricter with the noes on what it delivers, and with no others."""
    if not facets:
        return
    voted = features([document for document, _ in votes], backdrop)
    is_liked, trust = judged.is_liked[judged.is_vote], judged.trust[judged.is_vote]
    for facet in facets:
        odds = facet.scores(voted) - disliked
        yield facet._replace(bias=facet.bias + min(shift(odds, is_liked, trust * (odds >= 0)), 0))
