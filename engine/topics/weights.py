"""How much each of a document's terms says about which event it reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats
from engine.numbering import number
from engine.text.tokens import Tokens
from engine.topics.centroids import heaviest
from engine.topics.rarity import Rarity
from engine.vectors.counts import Counts, count, count_terms, read
from engine.vectors.weighting import weigh

# Round values from a flat optimum on the labelled event sets.
TITLE = 5  # times that a word of the title counts
LEAD = 25  # the text opens with the title's weight, and has lost half of the surplus by this word
SPECIFIC = 1.5  # the weight of a name or a number, which tell similar events apart
# A text with this share of numbers is a table or a notice, such as that of a dividend.
# Its common words are the labels of a form, so rarity counts three times over.
TABLE_NUMBERS = 0.1
TABLE_POWER = 3
FLASH_NUMBERS, FLASH_SHARE = 3, 0.2  # the same for a wire's flash: a bare headline in capitals
FAINT = 0.05  # lighter terms hardly matter on those sets, and are two thirds of the work

_HAN_WORD = re.compile(r"(?<!\S)[\u4e00-\u9fff]{2,}")
_HAN_CHARACTER = re.compile(r"(?<!\S)[\u4e00-\u9fff](?!\S)")  # weighs as a name does


@dataclass(frozen=True)
class Evidence:
    counts: Counts
    emphasis: Floats  # of each term
    is_table: Bools  # of each document
    faint: float = FAINT

    @classmethod
    def plain(cls, documents: Sequence[Tokens]) -> "Evidence":
        """Every occurrence of every term alike, as the textbook has it."""
        counts = count_terms(documents)
        return cls(counts, np.ones(len(counts.hashes)), np.zeros(len(documents), bool), faint=0)

    @classmethod
    def of(cls, documents: Sequence[Tokens]) -> "Evidence":
        documents = [_with_characters(one) if one.language == "zh" else one for one in documents]
        stream = read([document.terms for document in documents])
        is_number, is_capital = _initials(documents)
        kept = np.flatnonzero(stream.has_weight)
        bounds = np.searchsorted(kept, stream.bounds)
        hashes, in_text = stream.hashes[kept], ~stream.in_title[kept]
        places = kept - np.repeat(stream.bounds[:-1], np.diff(bounds))
        counts = count(
            hashes, np.where(in_text, 1 + (TITLE - 1) * LEAD / (LEAD + places), TITLE), bounds
        )

        # Titles are often all in capitals, so only the texts can show that a term is a name.
        columns = number(hashes)[0]
        specific = np.bincount(columns, (is_number | is_capital)[kept] & in_text)
        share = specific / np.maximum(np.bincount(columns, in_text), 1)
        # Numbers in a row count once, or a date and a time would make a table of a short report.
        runs = np.diff((is_number & ~stream.in_title).astype(np.int8), prepend=0) > 0
        numbers = np.searchsorted(np.flatnonzero(runs), stream.bounds)
        words = np.searchsorted(np.flatnonzero(~stream.in_title), stream.bounds)
        is_table = np.diff(numbers) > TABLE_NUMBERS * np.diff(words)
        figures = np.diff(np.searchsorted(np.flatnonzero(is_number), stream.bounds))
        is_dense = (figures >= FLASH_NUMBERS) & (figures > FLASH_SHARE * np.diff(stream.bounds))
        for row in np.flatnonzero(is_dense & (np.diff(words) == 0)):
            is_table[row] = documents[row].words.isascii() and documents[row].words.isupper()
        return cls(counts, 1 + (SPECIFIC - 1) * share, is_table)

    def vectors(self, rarity: Rarity) -> csr_array:
        """Each document's heaviest terms by tf-idf, at about unit length."""
        idf = rarity.idf(self.counts.hashes)
        matrix = weigh(self.counts.matrix, "ltn", (idf * self.emphasis).astype(np.float32))
        in_table = np.repeat(self.is_table, np.diff(matrix.indptr))
        matrix.data[in_table] *= idf[matrix.indices[in_table]] ** (TABLE_POWER - 1)
        matrix = weigh(heaviest(matrix), "nnc")
        matrix.data[matrix.data < self.faint] = 0
        matrix.eliminate_zeros()
        return matrix


def _with_characters(document: Tokens) -> Tokens:
    """Chinese reports cut and shorten one name differently, but share its characters."""
    terms = _HAN_WORD.sub(lambda word: " ".join([word[0], *word[0]]), document.terms)
    return document._replace(words=_HAN_CHARACTER.sub("A", terms), terms=terms)


def _initials(documents: Sequence[Tokens]) -> tuple[Bools, Bools]:
    """Whether each token starts with a digit, and whether with a Latin or Cyrillic capital."""
    words = " ".join(["", *(document.words for document in documents), ""])
    text = np.frombuffer(words.encode(), np.uint8)
    is_gap = text <= ord(" ")
    starts = np.flatnonzero(is_gap[:-1] & ~is_gap[1:]) + 1
    openings = text[starts].astype(np.uint16) << 8 | text[starts + 1]  # their first two bytes

    def between(first: str, after_last: str) -> Bools:
        low, high = (int.from_bytes(one.encode().ljust(2, b"\0")) for one in (first, after_last))
        return (low <= openings) & (openings < high)

    return between("0", ":"), between("A", "[") | between("Ѐ", "а")
