"""Rankings measured on judged queries, through the search that the page runs."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate

import numpy as np

from engine.search.copies import find_originals, sketch
from engine.search.index import Record
from engine.search.reader import Reader
from engine.search.searching import Searcher
from engine.text.lexicon import Lexicon
from engine.text.tokens import Tokens

TOP = 10


class Shelf(Searcher):
    """Documents in memory, copies folded. Each record's id is its row."""

    def __init__(self, records: Sequence[Record], days: Sequence[float], lexicon: Lexicon) -> None:
        self._tokens = [record.tokens for record in records]
        originals = find_originals(sketch(self._tokens), np.array(days)).tolist()
        folded = (
            record._replace(duplicate_of=None if original < 0 else original)
            for record, original in zip(records, originals, strict=True)
        )
        super().__init__(Reader.of(folded, threads=1), lexicon)

    def tokens(self, ids: Sequence[int]) -> list[Tokens]:
        return [self._tokens[row] for row in ids]


def figures(results: Sequence[str], relevant: Collection[str]) -> dict[str, float]:
    """Of one query. A relevant document that was not returned has a precision of 0."""
    hits = [result in relevant for result in results]
    gains = [1 / math.log2(place + 2) for place in range(TOP)]
    gained = sum(gain for gain, hit in zip(gains, hits, strict=False) if hit)
    precisions = (found / (at + 1) for at, found in enumerate(accumulate(hits)) if hits[at])
    return {
        "ndcg10": gained / sum(gains[: len(relevant)]),
        "map": sum(precisions) / len(relevant),
        "p10": sum(hits[:TOP]) / TOP,
        "recall": sum(hits) / len(relevant),
    }
