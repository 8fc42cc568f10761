"""Term frequencies. Terms are known by their 64-bit hashes, so no process has to assign ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from engine.arrays import Bools, Floats, Hashes, Ints
from engine.numbering import number
from engine.text.tokens import BOUND, PART, WEIGHTLESS, Tokens

AT_ONCE = 200  # documents, so that their bytes stay in the processor's cache

_WEIGHTLESS, _BOUND, _PART = ord(WEIGHTLESS), ord(BOUND), ord(PART)


@dataclass(frozen=True)
class Stream:
    """Every token of a batch, in order. Document i has tokens `bounds[i]` to `bounds[i + 1]`."""

    hashes: Hashes
    has_weight: Bools
    in_title: Bools
    is_number: Bools
    bounds: Ints

    def amounts(self, tokens: Ints, title_weight: float) -> Floats:
        """What each of these tokens counts for: 1, or `title_weight` in a title."""
        return np.array([1, title_weight], np.float32).take(self.in_title.take(tokens))


@dataclass(frozen=True)
class Counts:
    """A (documents, terms) matrix, and the hash of each column's term."""

    matrix: csr_array
    hashes: Hashes

    def beside(self, other: "Counts") -> "Counts":
        """With the columns of another kind of feature, for the same documents."""
        matrix = hstack([self.matrix, other.matrix], format="csr")
        return Counts(matrix, np.append(self.hashes, other.hashes))


@njit(cache=True, nogil=True)
def _read(text: NDArray[np.uint8], hashes: Hashes, flags: Bools, bounds: Ints) -> None:
    """Go on from token `bounds[0]`, and fill in the rest of `bounds`."""
    has_weight, in_title, is_number = flags[0], flags[1], flags[2]
    one = np.uint64(1)  # unsigned indexes spare numba the check for negative ones
    count, at, document, is_title = np.uint64(bounds[0]), np.uint64(0), 0, True
    while at < len(text):
        if text[at] > 0x20:
            has_weight[count] = (text[at] != _WEIGHTLESS) & (text[at] != _BOUND)
            in_title[count], is_number[count] = is_title, (text[at] >= 0x30) & (text[at] <= 0x39)
            value = np.uint64(0xCBF29CE484222325)  # FNV-1a; stored models depend on it
            while text[at] > 0x20:
                if text[at] != _PART:
                    value = (value ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
                at += one
            hashes[count] = value
            count += one
        if text[at] == 0x0A:
            is_title = False
        elif text[at] == 0:
            is_title = True
            document += 1
            bounds[document] = count
        at += one


def read(documents: Sequence[str]) -> Stream:
    """Hash the tokens of documents, each given as its `Tokens.terms` or `Tokens.words`."""
    most = sum(map(len, documents)) // 2 + len(documents)
    hashes, flags = np.empty(most, np.uint64), np.empty((3, most), np.bool_)
    bounds = np.zeros(len(documents) + 1, np.int64)
    for first in range(0, len(documents), AT_ONCE):
        text = "\0".join([*documents[first : first + AT_ONCE], ""]).encode()
        _read(np.frombuffer(text, np.uint8), hashes, flags, bounds[first:])
    has_weight, in_title, is_number = flags[:, : bounds[-1]]
    return Stream(hashes[: bounds[-1]], has_weight, in_title, is_number, bounds)


@njit(cache=True, nogil=True)
def _add_up(columns: Ints, width: int, amounts: Floats, bounds: Ints) -> tuple[Floats, Ints, Ints]:
    data, indices = np.empty(len(columns), np.float32), np.empty(len(columns), np.int32)
    indptr = np.zeros(len(bounds), np.int32)
    place = np.zeros(width, np.int32)  # one past each column's latest entry
    size = 0
    for row in range(len(bounds) - 1):
        for token in range(bounds[row], bounds[row + 1]):
            column = columns[token]
            if place[column] > indptr[row]:
                data[place[column] - 1] += amounts[token]
            else:
                data[size], indices[size] = amounts[token], column
                size += 1
                place[column] = size
        indptr[row + 1] = size
    return data[:size], indices[:size], indptr


def count(hashes: Hashes, amounts: Floats, bounds: Ints) -> Counts:
    """Add up the amounts of equal hashes within each document. A row's columns are not sorted."""
    columns, firsts = number(hashes)
    arrays = _add_up(columns, len(firsts), amounts.astype(np.float32, copy=False), bounds)
    return Counts(csr_array(arrays, shape=(len(bounds) - 1, len(firsts))), hashes[firsts])


def count_words(stream: Stream, title_weight: float = 1) -> Counts:
    """The tf of each term that carries weight."""
    kept = np.flatnonzero(stream.has_weight)
    bounds = np.searchsorted(kept, stream.bounds)
    return count(stream.hashes.take(kept), stream.amounts(kept, title_weight), bounds)


def count_terms(documents: Sequence[Tokens], title_weight: float = 1) -> Counts:
    return count_words(read([document.terms for document in documents]), title_weight)
