"""Features beyond single terms: pairs of terms, and character n-grams. Both are known by hash."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from engine.arrays import Floats, Hashes, Ints
from engine.vectors.counts import Counts, Stream, count

LETTERS = 4  # the length of an n-gram in an alphabet

_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio; stored models depend on it
_FIRST_SYLLABLE = 0x2E80  # from here on a character is Han, kana or Hangul
_END, _NEWLINE, _SPACE = 0x00, 0x0A, 0x20


def count_pairs(stream: Stream, title_weight: float = 1) -> Counts:
    """Neighbouring terms within a title or a text, passing over those without weight."""
    kept = np.flatnonzero(stream.has_weight)
    hashes, in_title = stream.hashes.take(kept), stream.in_title.take(kept)
    bounds = np.searchsorted(kept, stream.bounds)
    follows = np.zeros(len(kept) + 1, bool)
    follows[1:-1] = in_title[1:] == in_title[:-1]
    follows[bounds] = False
    seconds = np.flatnonzero(follows)
    pairs = hashes.take(seconds - 1) * _MIX + hashes.take(seconds)
    amounts = np.array([1, title_weight], np.float32).take(in_title.take(seconds))
    return count(pairs, amounts, np.searchsorted(seconds, bounds))


@njit(cache=True, nogil=True)
def _grams(codes: Ints, title_weight: float, hashes: Hashes, amounts: Floats, bounds: Ints) -> None:
    size = document = 0
    amount = title_weight
    for at in range(len(codes)):
        code = codes[at]
        if code == _END:
            document += 1
            bounds[document], amount = size, title_weight
        elif code == _NEWLINE:
            amount = 1.0
        elif code >= _FIRST_SYLLABLE:
            over_space = codes[at + 1] == _SPACE and codes[at + 2] >= _FIRST_SYLLABLE
            hashes[size], hashes[size + 1] = code, code * _MIX + codes[at + 1 + over_space]
            amounts[size] = amounts[size + 1] = amount
            size += 2
        else:
            value, end = np.uint64(0), at
            while end < at + LETTERS and _SPACE <= codes[end] < _FIRST_SYLLABLE:
                value = value * _MIX + codes[end]
                end += 1
            if end == at + LETTERS:
                hashes[size], amounts[size] = value, amount
                size += 1


def count_characters(documents: Sequence[str], title_weight: float = 1) -> Counts:
    """N-grams of documents given as their `Tokens.words`, in lower case.

    In an alphabet, every four characters, spaces included. In Han, kana and Hangul, each character
    alone and with the next, however the words were split.
    """
    text = "".join([f" {words} \0" for words in documents]).replace("\n", " \n ").lower()
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    hashes, amounts = np.empty(2 * len(codes), np.uint64), np.empty(2 * len(codes), np.float32)
    bounds = np.zeros(len(documents) + 1, np.int64)
    _grams(codes, float(title_weight), hashes, amounts, bounds)
    return count(hashes[: bounds[-1]], amounts[: bounds[-1]], bounds)
