"""Number distinct hashes in linear time, where `np.unique` would sort."""

import numpy as np
from numba import njit

from engine.arrays import Hashes, Ints

GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: multiplying by it spreads the bits


@njit(inline="always")
def _slot(table: Ints, distinct: Hashes, value: np.uint64) -> int:
    mask = len(table) - 1
    slot = int((value * np.uint64(GOLDEN)) >> np.uint64(33)) & mask
    while table[slot] and distinct[table[slot] - 1] != value:
        slot = (slot + 1) & mask
    return slot


@njit(cache=True, nogil=True)
def number(hashes: Hashes) -> tuple[Ints, Ints]:
    """Each hash's number, in order of first appearance, and where each number first appears."""
    numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
    distinct = np.empty(len(hashes), np.uint64)
    count = at = 0
    size = 1 << 10
    while at < len(hashes):  # a table four times as large whenever the last is a quarter full
        size *= 4
        table = np.zeros(size, np.int32)
        for known in range(count):
            table[_slot(table, distinct, distinct[known])] = known + 1
        while at < len(hashes) and 4 * count < size:
            slot = _slot(table, distinct, hashes[at])
            if not table[slot]:
                distinct[count], firsts[count] = hashes[at], at
                count += 1
                table[slot] = count
            numbers[at] = table[slot] - 1
            at += 1
    return numbers, firsts[:count]
