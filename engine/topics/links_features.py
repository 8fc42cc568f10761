"""What two documents have in common, measured in the ways that tell one event from two."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.text.tokens import PART, Tokens, has_weight

Bag = dict[str, float]

# Lengths in terms from the start of the title: what happened is said first.
HEAD, LEAD, OPENING, READ = 12, 40, 100, 400
FIRST, HALF = 5, 25  # the first term counts five times, and half the surplus is gone by the 25th
PRIOR = 20  # imagined documents without any known term, so that a lone pair's words have weight
UNSHARED, UNKNOWN = 3.5, 1.5  # weights that draw the share of a nearly empty bag to the middle


class Background:
    """How many documents have each term."""

    def __init__(self, documents: Iterable[Tokens]) -> None:
        distinct = {document.terms for document in documents}
        self.size = len(distinct)
        self._df = Counter(term for one in distinct for term in set(one.replace(PART, "").split()))

    def rarity(self, term: str) -> float:
        """The second document is not counted, or being shared would make a term common."""
        return math.log((self.size + PRIOR) / max(self._df[term] - 1, 1))


@lru_cache(maxsize=1 << 16)
def _pieces(term: str) -> tuple[str, ...]:
    """They match across the endings, spellings and word boundaries that terms differ by."""
    if term[0] >= "\u3040":
        return (*term, *(term[at : at + 2] for at in range(len(term) - 1)))
    return tuple(f" {term} "[at : at + 4] for at in range(max(len(term) - 1, 1)))


def _in_pieces(bag: Bag) -> Bag:
    pieces: Bag = {}
    for term, weight in bag.items():
        for piece in _pieces(term):
            pieces[piece] = max(weight, pieces.get(piece, 0))
    return pieces


def weighty(document: Tokens) -> Iterator[tuple[str, str]]:
    """Each word that carries weight, with its term."""
    pairs = zip(document.words.split(), document.terms.split(), strict=True)
    return ((word, term.replace(PART, "") or term) for word, term in pairs if has_weight(term))


@dataclass(frozen=True)
class Account:
    """A document's weighted terms."""

    whole: Bag
    opening: Bag
    lead: Bag
    head: Bag
    specifics: Bag  # of the lead: names, numbers, and the words of scripts without capitals
    numbers: Bag  # of the lead
    pieces: Bag

    @classmethod
    def of(cls, document: Tokens, background: Background) -> "Account":
        tokens = list(weighty(document))
        terms = [term for _, term in tokens]
        common = {term for word, term in tokens if word[0].islower()}

        def bag(some: list[str], first: float = 1) -> Bag:
            counts: Bag = defaultdict(float)
            for at, term in enumerate(some):
                counts[term] += 1 + (first - 1) * HALF / (HALF + at)
            return {term: (1 + math.log(n)) * background.rarity(term) for term, n in counts.items()}

        lead = bag(terms[:LEAD])
        return cls(
            whole=bag(terms, FIRST),
            opening=bag(terms[:OPENING]),
            lead=lead,
            head=bag(terms[:HEAD]),
            specifics={term: weight for term, weight in lead.items() if term not in common},
            numbers={term: weight for term, weight in lead.items() if term[0].isdigit()},
            pieces=_in_pieces(bag(terms[:READ])),
        )


def _likeness(a: Bag, b: Bag) -> float:
    """The root of the cosine."""
    product = math.fsum(weight * b[term] for term, weight in a.items() if term in b)
    return product and math.sqrt(product / (math.hypot(*a.values()) * math.hypot(*b.values())))


def _share(part: Bag, whole: Bag) -> float:
    found = sum(weight for term, weight in part.items() if term in whole)
    return (found + UNKNOWN) / (sum(part.values()) + UNKNOWN + UNSHARED)


def _coverage(a: Account, b: Account) -> list[float]:
    """How much of what one says first is anywhere in the other."""
    in_terms = (_share(part, b.whole) for part in (a.head, a.specifics, a.numbers))
    return [*in_terms, *(_share(_in_pieces(part), b.pieces) for part in (a.head, a.specifics))]


def agreement(a: Account, b: Account) -> list[float]:
    """Measures from 0 to 1, the first being of the whole texts. Either order gives the same."""
    bags = [(a.whole, b.whole), (a.opening, b.opening), (a.lead, b.lead), (a.pieces, b.pieces)]
    both_ways = zip(_coverage(a, b), _coverage(b, a), strict=True)
    return [*(_likeness(*two) for two in bags), *(one for two in both_ways for one in sorted(two))]
