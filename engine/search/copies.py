"""Near-duplicates: MinHash over three-word shingles, found through bands. Broder 1997.

A copy is near-equal in wording, changes no number, keeps much of the headline and is close in time.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from engine.arrays import Bools, Floats, Hashes, Ints
from engine.numbering import GOLDEN, number
from engine.text.tokens import Tokens
from engine.vectors.counts import read

# A sketch is a row of 64-bit words: 64 minima of 16 bits, four to a band; then a Bloom filter of
# the numbers, one of the headline's terms, and the length.
BANDS, NUMBERS, HEADLINE, LENGTH, WIDTH = 16, 16, 24, 28, 29

BODY = 20  # tokens; a shorter text is compared together with its title
LONG = 100  # tokens; below it, one changed name leaves a routine notice 80% the same
RESEMBLANCE, RESEMBLANCE_WHEN_SHORT = 0.75, 0.9
DAYS, DAYS_FOR_HEADLINES = 3.0, 0.75  # tomorrow's "Stocks close higher" is news
BUCKET_DEPTH = 8  # latest originals compared in each band

_MIXERS = np.random.RandomState(0).randint(2**32, size=64, dtype=np.uint32) | np.uint32(1)


@njit(inline="always")
def _mark(bloom: Hashes, value: np.uint64) -> None:
    value = (value * np.uint64(GOLDEN)) >> np.uint64(40)
    bloom[np.int64(value >> np.uint64(6)) % len(bloom)] |= np.uint64(1) << (value & np.uint64(63))


@njit(cache=True, nogil=True)
def _sketch(
    hashes: Hashes, in_title: Bools, has_weight: Bools, is_number: Bools, bounds: Ints, mixers: Ints
) -> tuple[Ints, Hashes]:
    minima = np.full((len(bounds) - 1, len(mixers)), 0xFFFFFFFF, np.uint32)
    sketches = np.zeros((len(bounds) - 1, WIDTH), np.uint64)
    for row in range(len(bounds) - 1):
        first, end, least = bounds[row], bounds[row + 1], minima[row]
        while first < end and in_title[first]:
            if has_weight[first]:
                _mark(sketches[row, HEADLINE:LENGTH], hashes[first])
            first += 1
        if end - first < BODY:
            first = bounds[row]
        sketches[row, LENGTH] = end - first
        before = earlier = np.uint64(0)
        for at in range(first, end + 2):  # padded, so that a change at either end counts in full
            value = hashes[at] if at < end else np.uint64(0)
            if at < end and is_number[at]:
                _mark(sketches[row, NUMBERS:HEADLINE], value)
            mixed = (value + before * np.uint64(31) + earlier * np.uint64(961)) * np.uint64(GOLDEN)
            shingle, before, earlier = np.uint32(mixed >> np.uint64(32)), value, before
            for place in range(len(mixers)):
                least[place] = min(least[place], np.uint32(shingle * mixers[place]))
    return minima, sketches


def sketch(documents: Sequence[Tokens]) -> Hashes:
    """(documents, WIDTH)."""
    stream = read([document.terms for document in documents])
    minima, sketches = _sketch(
        stream.hashes, stream.in_title, stream.has_weight, stream.is_number, stream.bounds, _MIXERS
    )
    sketches[:, :BANDS] = minima.astype(np.uint16).view(np.uint64)
    return sketches


@njit(inline="always")
def _bits(word: np.uint64) -> int:
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count


@njit(cache=True, nogil=True)
def _is_copy(a: Hashes, b: Hashes, days_apart: float) -> bool:
    length = min(a[LENGTH], b[LENGTH])
    if length == 0 or days_apart > (DAYS if length >= BODY else DAYS_FOR_HEADLINES):
        return False
    equal = 0
    for band in range(BANDS):
        for shift in range(0, 64, 16):
            equal += ((a[band] ^ b[band]) >> np.uint64(shift)) & np.uint64(0xFFFF) == 0
    if equal < 4 * BANDS * (RESEMBLANCE if length >= LONG else RESEMBLANCE_WHEN_SHORT):
        return False
    only_in_a = only_in_b = in_a = in_b = in_both = 0
    for word in range(NUMBERS, HEADLINE):
        only_in_a += _bits(a[word] & ~b[word])
        only_in_b += _bits(b[word] & ~a[word])
    for word in range(HEADLINE, LENGTH):
        in_a, in_b = in_a + _bits(a[word]), in_b + _bits(b[word])
        in_both += _bits(a[word] & b[word])
    return not (only_in_a and only_in_b) and 2 * in_both >= min(in_a, in_b)


@njit(cache=True, nogil=True)
def _match(sketches: Hashes, days: Floats, buckets: Ints, known: int) -> Ints:
    originals = np.full(len(sketches), -1, np.int64)
    latest = np.full(len(buckets), -1, np.int64)  # each bucket's latest original
    previous = np.full(len(buckets), -1, np.int64)  # and the one before it, by row and band
    for row in range(len(sketches)):
        for band in range(BANDS if row >= known else 0):
            other = latest[buckets[row * BANDS + band]]
            for _ in range(BUCKET_DEPTH):
                if other < 0:
                    break
                is_earlier = originals[row] < 0 or other < originals[row]
                apart = abs(days[row] - days[other])
                if is_earlier and _is_copy(sketches[row], sketches[other], apart):
                    originals[row] = other
                other = previous[other * BANDS + band]
        if originals[row] < 0:
            for place in range(row * BANDS, (row + 1) * BANDS):
                previous[place], latest[buckets[place]] = latest[buckets[place]], row
    return originals


def find_originals(sketches: Hashes, days: Floats, known: int = 0) -> Ints:
    """For each row after the `known` originals, the first row that it is a copy of, or -1."""
    bands: Hashes = np.add(sketches[:, :BANDS], np.arange(BANDS, dtype=np.uint64))
    buckets, _ = number(bands.ravel())
    return _match(sketches, days, buckets, known)[known:]
