"""The phrases that set each group of documents apart from the rest, best first."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Hashes, Ints
from engine.cluster import grammar
from engine.numbering import GOLDEN, number
from engine.text.tokens import Tokens
from engine.vectors.counts import Stream, count, read

LONGEST = 4  # tokens in a phrase
SHORTLIST = 40  # phrases for each group
MENTIONS = 12  # of a phrase, to learn its spelling from
STRESSED = 3  # mentions that say as much as any number; one in a title counts as that many
RARE = 0.02  # a phrase in fewer of the other documents is as telling as one in none
LENGTH_BONUS = np.array([0, 1, 1.7, 1.8, 1.7])  # by tokens: a phrase says more than a word


class Mention(NamedTuple):
    document: int
    words: list[str]
    before: str  # the term of the token before, or nothing at the start of a title or text
    in_title: bool


class Candidate(NamedTuple):
    terms: tuple[str, ...]
    score: float
    share: float  # of the group's documents
    number: int


def opening(terms: str, characters: int) -> str:
    """The first whole tokens."""
    return terms if len(terms) < characters else terms[:characters].rpartition(" ")[0]


@cache
def _hashes(terms: frozenset[str]) -> Hashes:
    return read([" ".join(terms)]).hashes


def _among(stream: Stream, *kinds: frozenset[str]) -> list[Bools]:
    numbers, firsts = number(stream.hashes)
    distinct = stream.hashes.take(firsts)
    return [np.isin(distinct, _hashes(kind), assume_unique=True).take(numbers) for kind in kinds]


def _phrases(stream: Stream) -> tuple[Ints, Ints, Hashes, Floats]:
    """Each phrase's start, length and hash, and how much it looks like a noun phrase just there."""
    is_empty, joins, ends, leads_verb = _among(
        stream, grammar.EMPTY, grammar.JOINERS, grammar.SUFFIXES, grammar.BEFORE_VERBS
    )
    is_content = stream.has_weight & ~stream.is_number & ~is_empty
    follows = np.zeros(len(is_content) + 1, bool)
    follows[1:-1] = stream.in_title[1:] == stream.in_title[:-1]
    follows[stream.bounds] = False
    can_end = is_content | ends
    goes_on = follows & np.append(can_end | joins, False)
    is_open = follows & np.append(can_end, False)
    starts = np.flatnonzero(is_content)
    hashes = stream.hashes.take(starts)
    found = []
    for length in range(1, LONGEST + 1):
        is_whole = can_end.take(starts + length - 1)
        whole = starts[is_whole]
        is_noun = ~is_open.take(whole + length) & ~(follows.take(whole) & leads_verb[whole - 1])
        found.append((whole, np.full(len(whole), length, np.int8), hashes[is_whole], is_noun))
        longer = goes_on.take(starts + length)
        starts = starts[longer]
        hashes = hashes[longer] * np.uint64(GOLDEN) + stream.hashes.take(starts + length)
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    starts, lengths, hashes, is_noun = (column.take(order) for column in columns)
    return starts, lengths, hashes, is_noun


class Candidates:
    """`members` is (groups, documents), with the number of documents that each one stands for."""

    def __init__(self, documents: Sequence[Tokens], members: csr_array) -> None:
        self.documents, self.members = documents, members
        self._stream = stream = read([document.terms for document in documents])
        self._split = cache(self._tokens)
        starts, lengths, hashes, is_noun = _phrases(stream)
        numbers, firsts = number(hashes)
        times = np.bincount(numbers)
        self._lengths = lengths.take(firsts)
        self._worth = LENGTH_BONUS.take(self._lengths) * np.sqrt(
            np.minimum(2 * (np.bincount(numbers, is_noun) + 0.2) / (times + 1), 1)
        )
        is_kept = (times.take(numbers) > 1) | (lengths == 1)
        starts, numbers = starts[is_kept], numbers[is_kept]
        bounds = np.searchsorted(starts, stream.bounds)
        shape = len(documents), len(firsts)
        self._places = csr_array((starts, numbers, bounds), shape=shape).tocsc()

        amounts = np.where(stream.in_title.take(starts), STRESSED, 1)
        counts = count(numbers.astype(np.uint64), amounts, bounds)
        columns, rows = counts.hashes.astype(np.int32)[counts.matrix.indices], counts.matrix.indptr
        stress = np.minimum(counts.matrix.data, STRESSED) / STRESSED
        # One product adds up both: the documents as the real part, their stress as the imaginary.
        self._sums = members @ csr_array((1 + 1j * stress, columns, rows), shape=shape)
        self._everywhere = np.bincount(columns, minlength=shape[1])

    def rows(self, group: int) -> Ints:
        return self.members.indices[slice(*self.members.indptr[group : group + 2])]

    def of(self, group: int) -> list[Candidate]:
        span = slice(*self._sums.indptr[group : group + 2])
        numbers, sums = self._sums.indices[span], self._sums.data[span]
        size = len(self.rows(group))
        inside = sums.real * size
        outside = np.maximum(self._everywhere.take(numbers) - inside, 0)
        elsewhere = outside / max(len(self.documents) - size, 1)
        contrast = np.maximum(np.log((sums.real + RARE) / (elsewhere + RARE)), 0.01)
        scores = (sums.real + sums.imag) * contrast * self._worth.take(numbers)
        scores = np.where(inside > 1.5, scores, scores / 4).round(6)
        least = np.partition(scores, -SHORTLIST)[-SHORTLIST] if len(scores) > SHORTLIST else 0
        best = np.flatnonzero(scores >= least)
        best = best[np.lexsort((numbers[best], -scores[best]))[:SHORTLIST]]
        columns = (values[best].tolist() for values in (scores, sums.real, numbers))
        return [Candidate(self._terms(row[2]), *row) for row in zip(*columns, strict=True)]

    def mentions(self, candidate: Candidate, group: int | None = None) -> list[Mention]:
        """A few from one group, or from all."""
        span = slice(*self._places.indptr[candidate.number : candidate.number + 2])
        rows, starts = self._places.indices[span], self._places.data[span]
        if group is not None:
            is_member = np.zeros(len(self.documents), bool)
            is_member[self.rows(group)] = True
            rows, starts = rows[is_member.take(rows)], starts[is_member.take(rows)]
        step = len(rows) // MENTIONS + 1
        rows, starts = rows[::step], starts[::step]
        in_title, places = self._stream.in_title, starts - self._stream.bounds.take(rows)
        found = []
        for row, start, at in zip(rows.tolist(), starts.tolist(), places.tolist(), strict=True):
            words, terms = self._split(row)
            before = terms[at - 1] if at and in_title[start - 1] == in_title[start] else ""
            if len(words) >= (end := at + len(candidate.terms)):
                found.append(Mention(row, words[at:end], before, bool(in_title[start])))
        return found

    def _tokens(self, row: int) -> tuple[list[str], list[str]]:
        terms = self.documents[row].terms.split()
        return self.documents[row].words.split(maxsplit=len(terms)), terms

    def _terms(self, phrase: int) -> tuple[str, ...]:
        first = self._places.indptr[phrase]
        row = int(self._places.indices[first])
        at = self._places.data[first] - self._stream.bounds[row]
        return tuple(self._split(row)[1][at : at + int(self._lengths[phrase])])
