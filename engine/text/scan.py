"""The kernels that find words in a batch of text, number them, and write them out again."""

from typing import Any

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from engine.arrays import Bools, Hashes, Ints
from engine.numbering import GOLDEN
from engine.text.characters import DIGIT, HAN, KIND_COUNT, LATIN, LETTER, MARK, Codes
from engine.text.hints import GLUE, PLAIN

Bytes = NDArray[np.uint8]

LONGEST_WORD = 64  # characters; longer runs are encoded data, and are cut short
BLOCK = 16  # bytes


@njit(cache=True, nogil=True)
def count_kinds(codes: Codes, kinds: Bytes, bounds: Ints, wanted: Bools) -> Ints:
    """How many characters of each kind lie between each two bounds; zeros where not wanted."""
    counts = np.zeros((len(bounds) - 1, KIND_COUNT), np.int64)
    for row in range(len(bounds) - 1):
        for code in codes[bounds[row] : bounds[row + wanted[row]]]:
            counts[row, kinds[code]] += 1
    return counts


@njit(inline="always")
def _joins(codes: Codes, kinds: Bytes, start: np.int64, at: np.int64) -> bool:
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


@njit(inline="always")
def _mix(value: np.uint64, code: np.uint32) -> np.uint64:
    return (value ^ np.uint64(code)) * np.uint64(0x100000001B3)  # FNV-1a


@njit(cache=True, nogil=True)
def find_words(
    codes: Codes, kinds: Bytes, hints: Ints, starts: Ints, ends: Ints, hashes: Hashes
) -> int:
    """Fill in each word's start, end and hash, and count them. `codes` must end with a separator.

    The hash includes the hint, so that a noun and a particle that are spelled alike differ.
    """
    one = np.uint64(1)  # unsigned indexes spare numba the check for negative ones
    count, at, last = np.uint64(0), np.uint64(0), np.uint64(max(len(codes) - 1, 0))
    while at < last:
        start, kind = at, kinds[codes[at]]
        at += one
        if kind <= MARK and hints[at] != GLUE:
            continue
        value = _mix(np.uint64(max(hints[start], PLAIN)) * np.uint64(GOLDEN), codes[start])
        while hints[at] == GLUE:
            kind, value = kinds[codes[at]], _mix(value, codes[at])
            at += one
        if kind >= HAN:
            while kinds[codes[at]] == kind and hints[at] == 0:
                value = _mix(value, codes[at])
                at += one
        else:
            while MARK <= kinds[codes[at]] <= LETTER or (
                codes[at] > 0x20 and _joins(codes, kinds, np.int64(start), np.int64(at))
            ):
                value = _mix(value, codes[at])
                at += one
        starts[count], ends[count], hashes[count] = (
            start,
            min(at, start + np.uint64(LONGEST_WORD)),
            value,
        )
        count += one
    return int(count)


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


@intrinsic
def _copy_block(typing: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """`target[to : to + BLOCK] = source[start : start + BLOCK]`, as one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(at: int) -> Any:
            array = context.make_array(signature.args[at])(context, builder, arguments[at])
            return builder.gep(array.data, [arguments[at + 1]])

        size = context.get_constant(types.intp, BLOCK)
        cgutils.raw_memcpy(builder, address(0), address(2), size, 1)

    return types.void(target, to, source, start), generate


@njit(cache=True, nogil=True)
def write_out(lines: Bytes, line_starts: Ints, ids: Ints, bounds: Ints) -> tuple[Bytes, Ints]:
    """Line `ids[i]` for each token i, with a newline after each title; and where each text ends.

    Copying whole blocks, too much and all, is three times as fast as a loop that stops exactly. So
    `lines` must end with a block of padding.
    """
    size = len(bounds)
    for line in ids:
        size += line_starts[line + 1] - line_starts[line]
    output, ends = np.empty(size + BLOCK, np.uint8), np.zeros(len(bounds) // 2 + 1, np.int64)
    size = 0
    for part in range(len(bounds) - 1):
        for line in ids[bounds[part] : bounds[part + 1]]:
            first, length = line_starts[line], line_starts[line + 1] - line_starts[line]
            done = 0
            while done < length:
                _copy_block(output, size + done, lines, first + done)  # type: ignore[call-arg]
                done += BLOCK
            size += length
            output[size - 1] = 0x20
        size += bounds[part] == bounds[part + 1]
        output[size - 1] = 0x0A
        ends[part // 2 + 1] = size
    return output, ends
