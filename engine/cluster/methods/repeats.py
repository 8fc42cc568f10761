"""The phrases that occur more than once, a length at a time: the top of a suffix tree of words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Ints
from engine.numbering import number
from engine.text.tokens import Tokens
from engine.vectors.counts import read

LONGEST = 6  # words, beyond which a phrase scores no higher in suffix tree clustering


class Words(NamedTuple):
    """The terms that carry weight, of all documents in a row."""

    terms: Ints  # numbered from 0
    documents: Ints
    in_title: Bools
    size: int  # the number of documents

    @classmethod
    def of(cls, documents: Sequence[Tokens]) -> "Words":
        stream = read([one.terms for one in documents])
        owners = np.arange(len(documents)).repeat(np.diff(stream.bounds))
        kept = stream.has_weight
        terms = number(stream.hashes[kept])[0]
        return cls(terms, owners[kept], stream.in_title[kept], len(documents))


class Level(NamedTuple):
    """The repeated phrases of one length, numbered from 0."""

    length: int
    starts: Ints  # of each occurrence
    phrases: Ints  # which one it is
    branches: Bools  # of each phrase: whether it goes on in several ways, and so is a tree's node

    def counts(self, words: Words, weights: Floats) -> csr_array:
        """(documents, phrases): the occurrences, each with the weight of its first word."""
        places = (words.documents[self.starts], self.phrases)
        return csr_array((weights[self.starts], places), (words.size, len(self.branches)))


def levels(words: Words) -> Iterator[Level]:
    """No phrase reaches from a title into its text, or into the next document."""
    total = len(words.terms)
    parts = 2 * words.documents + words.in_title
    goes_on = np.append(parts[1:] == parts[:-1], False)
    # What follows each word; at the end of a part, something that follows no other.
    nexts = np.where(goes_on, np.roll(words.terms, -1), total + np.arange(total))
    starts, phrases = np.arange(total), words.terms
    for length in range(1, LONGEST + 1):
        repeated = np.bincount(phrases)[phrases] > 1
        if not repeated.any():
            return
        starts, phrases = starts[repeated], number(phrases[repeated].astype(np.uint64))[0]
        keys = phrases.astype(np.int64) * 2 * total + nexts[starts + length - 1]
        longer, firsts = number(keys.astype(np.uint64))
        yield Level(length, starts, phrases, np.bincount(phrases[firsts]) > 1)
        phrases = longer
