"""Features beyond single terms: pairs of terms, and character n-grams. Both are known by hash."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Hashes, Ints
from engine.numbering import GOLDEN
from engine.vectors.counts import Counts, Stream, count

LETTERS = 4  # the length of an n-gram in an alphabet
SYLLABIC = ("ja", "ko", "zh")  # the languages whose characters are features of their own

_MIX = np.uint64(GOLDEN)  # stored models depend on it
_FIRST_SYLLABLE = 0x2E80  # from here on a character is Han, kana or Hangul
_END, _SPACE = 0x00, 0x20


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
    amounts = stream.amounts(kept.take(seconds), title_weight)
    return count(pairs, amounts, np.searchsorted(seconds, bounds))


def count_letters(documents: Sequence[str], title_weight: float = 1) -> Counts:
    """Every `LETTERS` characters in a row of an alphabet, spaces included, from `Tokens.words`."""
    codes = _codes(documents)
    is_letter = (codes >= _SPACE) & (codes < _FIRST_SYLLABLE)
    hashes, is_whole = codes.copy(), is_letter.copy()
    for step in range(1, LETTERS):
        hashes *= _MIX
        hashes[:-step] += codes[step:]
        is_whole[:-step] &= is_letter[step:]
    starts = np.flatnonzero(is_whole)
    return _count_at(codes, starts, hashes.take(starts), title_weight)


def count_syllables(documents: Sequence[str], title_weight: float = 1) -> Counts:
    """Each Han, kana or Hangul character of `Tokens.words`, alone and with the next character.

    A pair reaches over the space between two such words, so it is the same however they were split.
    """
    codes = _codes(documents)
    starts = np.flatnonzero(codes >= _FIRST_SYLLABLE)
    firsts, nexts, afters = (codes.take(starts + step) for step in range(3))
    seconds = np.where((nexts == _SPACE) & (afters >= _FIRST_SYLLABLE), afters, nexts)
    hashes = np.column_stack([firsts, firsts * _MIX + seconds]).ravel()
    return _count_at(codes, starts.repeat(2), hashes, title_weight)


def _codes(documents: Sequence[str]) -> Hashes:
    """The code points in lower case, with a space on either side of each title and text."""
    text = "".join([f" {words} \0" for words in documents]).replace("\n", " \n ").lower()
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)


def _count_at(codes: Hashes, starts: Ints, hashes: Hashes, title_weight: float) -> Counts:
    """Count the n-grams that begin at `starts`."""
    breaks = np.flatnonzero(codes < _SPACE)
    ends_document = np.append(True, codes[breaks] == _END)
    bounds = np.searchsorted(starts, np.append(0, breaks))
    amounts = np.where(ends_document[:-1], title_weight, 1).astype(np.float32)
    return count(hashes, amounts.repeat(np.diff(bounds)), bounds[ends_document])
