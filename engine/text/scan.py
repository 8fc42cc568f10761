"""The kernels that find words in a batch of text, number them, and write them out again."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.text.characters import DIGIT, HAN, KIND_COUNT, LATIN, LETTER, MARK, Codes
from engine.text.hints import GLUE, PLAIN

Bytes = NDArray[np.uint8]

LONGEST_WORD = 64  # characters; longer runs are encoded data, and are cut short


@njit(cache=True, nogil=True)
def count_kinds(codes: Codes, kinds: Bytes, bounds: Ints) -> Ints:
    """How many characters of each kind lie between each two bounds."""
    counts = np.zeros((len(bounds) - 1, KIND_COUNT), np.int64)
    for row in range(len(bounds) - 1):
        for code in codes[bounds[row] : bounds[row + 1]]:
            counts[row, kinds[code]] += 1
    return counts


@njit(inline="always")
def _joins(codes: Codes, kinds: Bytes, start: int, at: int) -> bool:
    """Whether the punctuation at `at` lies inside a word: 1,200.5, Apple's, R&D, U.S."""
    code, before, after = codes[at], kinds[codes[at - 1]], kinds[codes[at + 1]]
    if before == DIGIT and after == DIGIT:
        return code == 0x2E or code == 0x2C or code == 0xFF0E
    if not (LATIN <= before <= LETTER and LATIN <= after <= LETTER):
        return False
    if code == 0x2E:
        is_initial = at - 1 == start or codes[at - 2] == 0x2E
        return is_initial and not MARK <= kinds[codes[at + 2]] <= LETTER
    return code == 0x27 or code == 0x2019 or code == 0x26 or code == 0xFF06


@njit(cache=True, nogil=True)
def find_words(codes: Codes, kinds: Bytes, hints: Ints) -> tuple[Ints, Ints]:
    """Where each word starts and ends. `codes` must end with a separator."""
    starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    count = at = 0
    while at < len(codes) - 1:
        start, kind = at, kinds[codes[at]]
        at += 1
        if kind <= MARK and hints[at] != GLUE:
            continue
        while hints[at] == GLUE:
            kind = kinds[codes[at]]
            at += 1
        if kind >= HAN:
            while kinds[codes[at]] == kind and hints[at] == 0:
                at += 1
        else:
            while MARK <= kinds[codes[at]] <= LETTER or (
                codes[at] > 0x20 and _joins(codes, kinds, start, at)
            ):
                at += 1
        starts[count], ends[count] = start, min(at, start + LONGEST_WORD)
        count += 1
    return starts[:count], ends[:count]


@njit(cache=True, nogil=True)
def hash_words(codes: Codes, hints: Ints, starts: Ints, ends: Ints) -> NDArray[np.uint64]:
    """FNV-1a of each word and its hint, so that a noun and a particle spelled alike differ."""
    hashes = np.empty(len(starts), np.uint64)
    for word in range(len(starts)):
        value = np.uint64(max(hints[starts[word]], PLAIN)) * np.uint64(0x9E3779B97F4A7C15)
        for at in range(starts[word], ends[word]):
            value = (value ^ np.uint64(codes[at])) * np.uint64(0x100000001B3)
        hashes[word] = value
    return hashes


@njit(cache=True, nogil=True)
def cut_out(codes: Codes, starts: Ints, ends: Ints) -> Codes:
    """The given words, each followed by a newline, with spaces inside names as underscores."""
    lines = np.empty(len(starts) * (LONGEST_WORD + 1), np.uint32)
    size = 0
    for word in range(len(starts)):
        for at in range(starts[word], ends[word]):
            lines[size] = codes[at] if codes[at] > 0x20 else 0x5F
            size += 1
        lines[size] = 0x0A
        size += 1
    return lines[:size]


@njit(cache=True, nogil=True)
def write_out(lines: Bytes, line_starts: Ints, ids: Ints, bounds: Ints) -> Bytes:
    """Line `ids[i]` for each token i, with a newline after each title and a NUL after each text."""
    size = len(bounds)
    for line in ids:
        size += line_starts[line + 1] - line_starts[line]
    output = np.empty(size, np.uint8)
    size = 0
    for part in range(len(bounds) - 1):
        for token in range(bounds[part], bounds[part + 1]):
            first, end = np.uint64(line_starts[ids[token]]), np.uint64(line_starts[ids[token] + 1])
            for at in range(first, end):
                output[np.uint64(size)] = lines[at]
                size += 1
            output[size - 1] = 0x20
        if bounds[part] == bounds[part + 1]:
            size += 1
        output[size - 1] = 0 if part % 2 else 0x0A
    return output[:size]
