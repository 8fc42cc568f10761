"""The phrases that set each group of documents apart from the rest, best first."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Hashes, Ints
from engine.cluster.naming import word_lists
from engine.cluster.naming.grammar import is_cyrillic
from engine.numbering import GOLDEN, number
from engine.text.tokens import Tokens
from engine.vectors.counts import Stream, count, read

LONGEST = 4  # tokens in a phrase
SHORTLIST = 40  # phrases for each group
MENTIONS, INFLECTED = 7, 40  # of a phrase, to learn its spelling from
STRESSED = 3  # mentions that say as much as any number; one in a title counts as that many
RARE = 0.02  # a phrase in fewer of the other documents is as telling as one in none
LENGTH_BONUS = np.array([0, 1, 2, 2, 1.8])  # by tokens: a phrase says more than a word
UNLIKELY = 0.15  # what a verb is still worth, or a vague word alone


class Mention(NamedTuple):
    document: int
    words: list[str]
    before: str  # the term of the token before, or nothing at the start of a title or text
    after: tuple[str, str]  # the word and the term of the next token
    in_title: bool


class Candidate(NamedTuple):
    terms: tuple[str, ...]
    score: float
    share: float  # of the group's documents
    number: int


def opening(terms: str, characters: int) -> str:
    """The first whole tokens."""
    return terms if len(terms) < characters else terms[:characters].rpartition(" ")[0]


_KINDS = (
    word_lists.EMPTY,
    word_lists.VAGUE,
    word_lists.AFTER_BYLINES,
    word_lists.JOINERS,
    word_lists.SUFFIXES,
    word_lists.BEFORE_VERBS,
    word_lists.AFTER_VERBS,
)


@cache
def _listed() -> tuple[Hashes, Bools]:
    """The listed terms' hashes, and which of them are of each kind. A last column is of none."""
    terms = sorted(frozenset[str]().union(*_KINDS))
    flags = [[term in kind for term in [*terms, ""]] for kind in _KINDS]
    return read([" ".join(terms)]).hashes, np.array(flags)


def _kinds(stream: Stream) -> Bools:
    """(kinds, tokens + 1): the extra token stands before the first and after the last."""
    listed, flags = _listed()
    numbers = number(np.concatenate([listed, stream.hashes]))[0][len(listed) :]
    return flags.take(np.append(numbers, len(listed)), axis=1, mode="clip")


def _phrases(stream: Stream) -> tuple[Ints, Ints, Hashes, Floats]:
    """Each phrase's start, length and hash, and how much it looks like a subject just there."""
    is_empty, is_vague, ends_byline, joins, is_suffix, leads_verb, ends_verb = _kinds(stream)
    follows = np.zeros(len(is_empty), bool)
    follows[1:-1] = stream.in_title[1:] == stream.in_title[:-1]
    follows[stream.bounds] = False
    is_content = np.append(stream.has_weight & ~stream.is_number, False) & ~is_empty
    is_content[:-1] &= ~(ends_byline & follows)[1:]
    can_end = is_content | is_suffix
    goes_on, is_open = follows & (can_end | joins), follows & can_end
    starts = np.flatnonzero(is_content)
    hashes = stream.hashes.take(starts)
    found = []
    for length in range(1, LONGEST + 1):
        is_whole = can_end.take(starts + length - 1)
        whole = starts[is_whole]
        # Adjectives and halves of names are followed by more; verbs have their own neighbours.
        looks = np.where(is_open.take(whole + length), np.float32(0.2), np.float32(1.5))
        looks[
            follows.take(whole) & leads_verb.take(whole - 1) | ends_verb.take(whole + length)
        ] = -1
        if length == 1:
            looks[is_vague.take(whole)] = 0
        found.append((whole, np.full(len(whole), length, np.int8), hashes[is_whole], looks))
        longer = goes_on.take(starts + length)
        starts = starts[longer]
        hashes = hashes[longer] * np.uint64(GOLDEN) + stream.hashes.take(starts + length)
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    starts, lengths, hashes, looks = (column.take(order) for column in columns)
    return starts, lengths, hashes, looks


class Candidates:
    """`members` is (groups, documents), with the number of documents that each one stands for."""

    def __init__(self, documents: Sequence[Tokens], members: csr_array) -> None:
        self.documents, self.members = documents, members
        self._stream = stream = read([document.terms for document in documents])
        self._split, self._is_member = cache(self._tokens), lru_cache(1)(self._mask)
        starts, lengths, hashes, looks = _phrases(stream)
        numbers, firsts = number(hashes)
        times = np.bincount(numbers)
        self._lengths = lengths.take(firsts)
        likeness = (np.bincount(numbers, looks) / times.clip(1)).clip(UNLIKELY, 1)
        self._worth = LENGTH_BONUS.take(self._lengths) * likeness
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

    def of(self, group: int) -> Iterator[Candidate]:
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
        return (Candidate(self._terms(row[2]), *row) for row in zip(*columns, strict=True))

    def mentions(self, candidate: Candidate, group: int) -> list[Mention]:
        """A few from the group; more in Russian, to find the nominative among them."""
        span = slice(*self._places.indptr[candidate.number : candidate.number + 2])
        rows, starts = self._places.indices[span], self._places.data[span]
        is_member = self._is_member(group).take(rows)
        rows, starts = rows[is_member], starts[is_member]
        step = len(rows) // (INFLECTED if is_cyrillic(candidate.terms[0]) else MENTIONS) + 1
        rows, starts, in_title = rows[::step], starts[::step], self._stream.in_title
        columns = (
            rows,
            starts - self._stream.bounds.take(rows),
            in_title[starts],
            in_title[starts - 1],
        )
        found = []
        for row, at, is_title, follows_title in zip(*(c.tolist() for c in columns), strict=True):
            words, terms = self._split(row)
            if len(words) >= (end := at + len(candidate.terms)):
                before = terms[at - 1] if at and is_title == follows_title else ""
                after = (words[end], terms[end]) if end < min(len(words), len(terms)) else ("", "")
                found.append(Mention(row, words[at:end], before, after, is_title))
        return found

    def _mask(self, group: int) -> Bools:
        return np.bincount(self.rows(group), minlength=len(self.documents)) > 0

    def _tokens(self, row: int) -> tuple[list[str], list[str]]:
        terms = self.documents[row].terms.split()
        return self.documents[row].words.split(maxsplit=len(terms)), terms

    def _terms(self, phrase: int) -> tuple[str, ...]:
        first = self._places.indptr[phrase]
        row = int(self._places.indices[first])
        at = self._places.data[first] - self._stream.bounds[row]
        return tuple(self._split(row)[1][at : at + int(self._lengths[phrase])])
