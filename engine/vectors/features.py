"""Features beyond single terms: pairs of terms, and character n-grams."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Hashes, Ints
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts, count, read

_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio; stored models depend on it
_SPACE, _END = ord(" "), 0
_FIRST_SYLLABIC = 0x2E80  # from here on a character is a syllable: Han, kana, Hangul

LETTERS = 4  # the length of an n-gram in an alphabet


def _runs(items: Hashes, length: int) -> Hashes:
    """A hash of every `length` items in a row, at the place of the first."""
    hashes = items.copy()
    for step in range(1, length):
        hashes *= _MIX
        hashes[:-step] += items[step:]
    return hashes


def _bounds(owners: Ints, documents: int) -> Ints:
    return np.searchsorted(owners, np.arange(documents + 1))


def count_pairs(documents: Sequence[Tokens]) -> Counts:
    """Neighbouring terms, passing over those without weight, within the title or the text."""
    stream = read([document.terms for document in documents])
    kept = np.flatnonzero(stream.has_weight)
    owners = np.repeat(np.arange(len(documents)), np.diff(stream.bounds)).take(kept)
    parts = 2 * owners + stream.in_title.take(kept)
    firsts = np.flatnonzero(parts[:-1] == parts[1:])
    hashes = _runs(stream.hashes.take(kept), 2).take(firsts)
    return count(
        hashes, np.ones(len(hashes), np.float32), _bounds(owners.take(firsts), len(documents))
    )


def count_characters(texts: Sequence[str]) -> Counts:
    """Each syllable and pair of syllables, and every four characters that start otherwise."""
    joined = "".join(f" {text} \0" for text in texts).replace("\n", " ").lower()
    codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    is_syllable = codes >= _FIRST_SYLLABIC
    is_gap = codes == _SPACE
    is_gap[1:] &= is_syllable[:-1]
    is_gap[:-1] &= is_syllable[1:]
    codes, is_syllable = codes[~is_gap].astype(np.uint64), is_syllable[~is_gap]

    is_letter = ~is_syllable & (codes != _END)
    starts_letters = is_letter.copy()
    for step in range(1, LETTERS):
        starts_letters[:-step] &= is_letter[step:]
    hashes = np.stack([np.where(is_syllable, codes, _runs(codes, LETTERS)), _runs(codes, 2)], 1)
    kept = np.flatnonzero(np.stack([is_syllable | starts_letters, is_syllable], 1))
    bounds = np.searchsorted(kept, 2 * np.append(0, np.flatnonzero(codes == _END)))
    return count(hashes.ravel().take(kept), np.ones(len(kept), np.float32), bounds)
