"""The runs of indexed pieces that spell a query's word or phrase.

A Korean or Chinese word splits differently alone than in a sentence. So it matches any run of whole
pieces that spells it, and only the pieces that the index holds are tried.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from engine.search.index import pieces
from engine.text.analysis import Analyser
from engine.text.characters import fold
from engine.text.english import ACRONYMS
from engine.text.tokens import BOUND, Text

Atoms = tuple[str, ...]  # Korean and Chinese characters, and whole terms of other scripts
Spelling = tuple[str, ...]

LONGEST_PIECE = 16  # characters
UNCHECKED_BEGINNINGS = 8  # when there are more, those that occur nowhere are dropped

_UNSPACED = re.compile(r"[\u3040-\u9fff가-힣]+")


def _atoms(terms: list[str]) -> Atoms:
    found = (piece.lstrip(BOUND) for piece in pieces(" ".join(terms)).split())
    return tuple(atom for one in found for atom in (one if _UNSPACED.fullmatch(one) else [one]))


@lru_cache(maxsize=50_000)
def readings(analyser: Analyser, text: str) -> frozenset[Atoms]:
    """The text as analysed, as a Korean text would have it (美 is 미국), and as it is written."""
    found = set()
    for tokens in analyser([Text(text=text, language="zh"), Text(text=text, language="ko")]):
        terms = tokens.terms.split()
        while terms[1:] and terms[-1].startswith(BOUND):  # 반도체를 asks for 반도체
            terms.pop()
        written = [word if word in ACRONYMS else fold(word) for word in tokens.words.split()]
        found |= {_atoms(terms), _atoms(written)}
    return frozenset(found - {()})


def _next_pieces(atoms: Atoms, start: int) -> Iterator[tuple[int, str]]:
    """Each piece that could begin at an atom, with the atom after it."""
    atom = atoms[start]
    if not _UNSPACED.fullmatch(atom):
        yield start + 1, atom
        if atom.upper() in ACRONYMS and (atom.islower() or atoms[1:]):  # WHO alone is not "who"
            yield start + 1, atom.swapcase()
        return
    for end in range(start + 1, min(start + LONGEST_PIECE, len(atoms)) + 1):
        if not _UNSPACED.fullmatch(atoms[end - 1]):
            return
        yield end, "".join(atoms[start:end])
        if start:
            yield end, BOUND + "".join(atoms[start:end])


def spellings(atoms: Atoms, occurs: Callable[[Spelling], bool]) -> list[Spelling]:
    ending_at: list[list[Spelling]] = [[()], *([] for _ in atoms)]
    for start, beginnings in enumerate(ending_at[:-1]):
        if len(beginnings) > UNCHECKED_BEGINNINGS:
            beginnings = list(filter(occurs, beginnings))
        for end, piece in _next_pieces(atoms, start) if beginnings else ():
            if occurs((piece,)):
                ending_at[end] += [(*beginning, piece) for beginning in beginnings]
    return ending_at[-1]
