"""Phrases and collocations, found without a grammar so that every language has them."""

from collections.abc import Iterable

import numpy as np
from scipy.special import xlogy

from engine.arrays import Hashes, Ints
from engine.numbering import GOLDEN, number
from engine.vectors.counts import Counts, Stream, count

LONGEST = 3  # words in a phrase
SIGNIFICANT = 10.83  # the log-likelihood ratio at p = 0.001


def _runs(stream: Stream, length: int) -> tuple[Ints, Hashes]:
    """Where each run of content words starts, and its hash. Any other token ends a run."""
    is_content = stream.has_weight & ~stream.is_number
    follows = np.zeros(len(is_content) + 1, bool)
    follows[1:-1] = is_content[1:] & (stream.in_title[1:] == stream.in_title[:-1])
    follows[stream.bounds] = False
    starts = np.flatnonzero(is_content)
    hashes = stream.hashes.take(starts)
    for step in range(1, length):
        goes_on = follows.take(starts + step)
        starts = starts[goes_on]
        hashes = hashes[goes_on] * np.uint64(GOLDEN) + stream.hashes.take(starts + step)
    return starts, hashes


def phrase_hash(terms: Iterable[int]) -> int:
    """The hash by which a run of these hashed terms is counted."""
    value = 0
    for term in terms:
        value = (value * GOLDEN + term) % 2**64
    return value


def count_phrases(stream: Stream, title_weight: float, shortest: int, longest: int) -> Counts:
    """Runs of words with no stop word, particle or number among them: mostly noun phrases."""
    runs = [_runs(stream, length) for length in range(shortest, longest + 1)]
    starts, hashes = map(np.concatenate, zip(*runs, strict=True))
    order = np.argsort(starts, kind="stable")
    starts = starts.take(order)
    amounts = stream.amounts(starts, title_weight)
    return count(hashes.take(order), amounts, np.searchsorted(starts, stream.bounds))


def collocations(stream: Stream) -> Hashes:
    """The pairs of adjacent words that meet far more often than by chance. Dunning 1993."""
    starts, hashes = _runs(stream, 2)
    pairs, firsts = number(hashes)

    def times(words: Hashes) -> Ints:
        numbers = number(words)[0]
        return np.bincount(numbers).take(numbers.take(firsts))

    total, both = len(hashes), np.bincount(pairs)
    left, right = times(stream.hashes.take(starts)), times(stream.hashes.take(starts + 1))
    cells = (both, left - both, right - both, total - left - right + both, total)
    margins = (left, total - left, right, total - right)
    ratio = 2 * (sum(xlogy(n, n) for n in cells) - sum(xlogy(n, n) for n in margins))
    return hashes.take(firsts)[(ratio > SIGNIFICANT) & (both * total > left * right)]
