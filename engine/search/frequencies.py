"""How often a word occurs, and with which others, counted as search finds it. Cheap to import."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from engine.search.expansion import related_to
from engine.search.index import all_of, pieces
from engine.search.query import quoted
from engine.search.reader import COMMON, Estimate
from engine.search.related import MEASURES
from engine.search.searching import Searcher
from engine.search.syntax import Words

COUNTED = 500  # documents in which occurrences are counted
SAMPLE = 200  # documents that propose related words
PROPOSED = 30  # related words whose documents are then counted exactly


class Neighbour(NamedTuple):
    word: str
    both: int
    df: int
    strength: float


@dataclass(frozen=True)
class Frequencies:
    documents: int
    df: int
    tf: dict[int, int]  # in each document of a sample

    @property
    def is_estimate(self) -> bool:
        return len(self.tf) < self.df

    @property
    def mean_tf(self) -> float:
        return sum(self.tf.values()) / max(len(self.tf), 1)

    @property
    def cf(self) -> int:
        return round(self.mean_tf * self.df)

    @property
    def idf(self) -> float:
        return math.log10(self.documents / self.df)


def frequencies(searcher: Searcher, word: str) -> Frequencies:
    """Of a word or a phrase. A copy counts as a document."""
    reader, query = searcher.reader, searcher.evaluator.unmarked(Words(word))
    spelt = "|".join(re.escape(" ".join(one)) for one in searcher.evaluator.spellings_of(word))
    starts, ids = re.compile(f" (?=(?:{spelt}) )"), reader.ids(query, COUNTED, "scattered")
    texts = (pieces(one.terms).replace("\n", " \n ") for one in searcher.tokens(ids))
    tf = {pk: len(starts.findall(f" {text} ")) for pk, text in zip(ids, texts, strict=True)}
    return Frequencies(reader.searcher.num_docs, reader.count(query), tf)


def neighbours(searcher: Searcher, word: str, measure: str) -> list[Neighbour]:
    """Strongest first. A sample proposes them, and the index gives their counts."""
    reader, query = searcher.reader, searcher.evaluator.unmarked(Words(word))
    hits, total, found = reader.count(query), reader.searcher.num_docs, []
    sample, scale = reader.thinned(query)
    for related in related_to(searcher, quoted(word), query, measure, SAMPLE)[:PROPOSED]:
        other = searcher.evaluator.unmarked(Words(related.word))
        both, df = reader.count(all_of([sample, other])), reader.frequency(related.term)
        is_common_word = df > COMMON and " " not in pieces(related.term)
        df = Estimate(df) if is_common_word else reader.count_roughly(other)  # deleted ones count
        both = Estimate(both * scale) if scale > 1 else both
        if both * total > hits * df:
            strength = MEASURES[measure](min(both, df), hits, df, total)
            found.append(Neighbour(related.word, both, df, strength))
    return sorted(found, key=lambda one: (-one.strength, -one.both, one.word))
