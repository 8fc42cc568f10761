"""Find the names that must be kept whole, however many there are, in one pass."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix

from engine.text.characters import compose, fold, simplify

_LETTER = r"[^\W\u3040-\u9fff\uac00-\ud7a3]"
# Chinese has no spaces and Korean particles follow a name directly; elsewhere it is a whole word.
_START = rf"(?:(?=[\u3040-\u9fff])|(?=[가-힣])(?<![가-힣])|(?![가-힣])(?<!{_LETTER}))"
_END = rf"(?!(?<={_LETTER}){_LETTER})"


def term_of(name: str) -> str:
    return re.sub(r"[~+/]", lambda mark: f"%{ord(mark[0]):x}", fold("_".join(name.split())))


def _tree(names: list[str]) -> str:
    """Sorted names as a pattern that shares their common beginnings, longest match first.

    It nests only where names part, so the length of one cannot exhaust the stack.
    """
    shared = commonprefix(names)  # noqa: RUF071  # these are no paths
    rests = [name[len(shared) :] for name in names]
    branches = [_tree(list(group)) for _, group in groupby(filter(None, rests), itemgetter(0))]
    choice = f"(?:{'|'.join(branches)}){'?' if '' in rests else ''}" if branches else ""
    return r"[ \t\r\n]{1,8}".join(map(re.escape, shared.split(" "))) + choice


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        spellings = sorted({" ".join(simplify(compose(name)).lower().split()) for name in names})
        tree = _tree([spelling for spelling in spellings if spelling])
        self._pattern = re.compile(_START + tree + _END, re.IGNORECASE) if tree else None

    def find(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(simplify(text)) if self._pattern else iter(())
