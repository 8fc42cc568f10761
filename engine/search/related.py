"""Terms that occur together with a query's hits. Cheap to import."""

import math
from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from engine.search.reader import Reader
from engine.text.tokens import Tokens, has_weight

CANDIDATES = 400  # the commonest terms of the hits, whose frequencies are looked up
OPENING = 2000  # tokens of a document that are read

# Of the documents with both, with the query, with the term, and all of them.
MEASURES: dict[str, Callable[[float, int, int, int], float]] = {
    "cosine": lambda both, a, b, n: both / math.sqrt(a * b),
    "jaccard": lambda both, a, b, n: both / (a + b - both),
    "dice": lambda both, a, b, n: 2 * both / (a + b),
    "conditional-probability": lambda both, a, b, n: (both / a + both / b) / 2,
    "mutual-information": lambda both, a, b, n: math.log2(n * both / (a * b)),
}


class Related(NamedTuple):
    term: str
    word: str  # its commonest spelling
    strength: float


def related_terms(
    sample: Sequence[Tokens],
    hits: int,
    reader: Reader,
    measure: str = "cosine",
    without: Container[str] = (),
) -> list[Related]:
    """Strongest first, from a sample of that many hits: those commoner there than elsewhere."""
    together, spelt = Counter[str](), Counter[tuple[str, str]]()
    for document in sample:
        terms, words = (
            part.split(None, OPENING)[:OPENING] for part in (document.terms, document.words)
        )
        written = dict(zip(terms, words, strict=True))
        together.update(written.keys())
        spelt.update(written.items())
    commonest = [(t, n) for t, n in together.most_common() if has_weight(t) and t[0].isalpha()]
    spelling = dict(pair for pair, _ in reversed(spelt.most_common()))
    found, total = [], reader.searcher.num_docs
    for term, count in commonest[:CANDIDATES]:
        if count > 1 and len(term) > 1 and term not in without:
            frequency = reader.frequency(term)
            both = min(count * hits / len(sample), frequency)
            if both * total > hits * frequency:
                word = spelling[term].replace("_", " ")
                found.append(Related(term, word, MEASURES[measure](both, hits, frequency, total)))
    return sorted(found, key=lambda one: (-one.strength, one.term))
