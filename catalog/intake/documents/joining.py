"""A paragraph's lines to one line, by the rules of each language."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain, pairwise

from catalog.intake.documents.details import clean

HANZI = "\u2e80-\u303f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
BULLET = re.compile(
    r"\s*(?:[-*+–]\s|[•◦▪■□●○◆◇▶※·①-⑳\uf0a7\uf0b7]|(?:\d{1,2}|[a-zа-я가나다라마바사])\)\s"
    r"|\d{1,2}\.\s|\(\d{1,2}\)\s|（[\d一二三四五六七八九十]+）|[\d一二三四五六七八九十]{1,2}、)"
)
RARE_HYPHENS = 0.03  # of line ends; with fewer, the program broke only at hyphens already there
SPLIT_SHARE = 0.15  # of Korean line ends that look split; breaking anywhere splits about half
CONTEXT = 12  # characters on each side of a line's end that MeCab sees

FIRST_WORD = re.compile(rf"[{HANZI}]|[^\s{HANZI}]+")  # the least that a line can pass to the next
_UNSPACED = re.compile(f"[{HANZI}]")
_HANGUL = re.compile("[가-힣]{2}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Compounds that keep their hyphen, by their first or their last part.
_COMPOUND = re.compile(
    r"(self|well|half|long|short|high|low|кое|северо|юго|вице)-.*|из-(за|под)|во?-\w+ых"
    r"|по-\w+(ски|ому|ему)|.*-(based|owned|backed|known|term|scale|либо|нибудь|таки)"
    r"|(кто|что|как|где|когда|куда|почему|как(ой|ая|ие|ое|их)|кого|чего)-то"
)


class _Hyphens:
    """What the rest of a document says about a hyphen at the end of one of its lines."""

    def __init__(self, paragraphs: list[list[str]]) -> None:
        self.paragraphs = paragraphs

    @cached_property
    def _words(self) -> Counter[str]:
        lines = chain.from_iterable(self.paragraphs)
        return Counter(word for line in lines for word in _WORD.findall(line.lower()))

    @cached_property
    def _are_rare(self) -> bool:
        ends = [line.rstrip()[-1] for lines in self.paragraphs for line in lines[:-1]]
        return ends.count("-") < RARE_HYPHENS * len(ends)

    def splits(self, left: str, right: str) -> bool:
        """Whether the two are halves of a word that has no hyphen of its own."""
        if not (right[0].islower() or (left + right).isupper()):
            return False
        left, right, words = left.lower(), right.lower(), self._words
        if words[left + right] or words[f"{left}-{right}"]:
            return words[left + right] >= words[f"{left}-{right}"]
        are_words = all(len(part) > 3 and words[part] > 1 for part in (left, right))
        is_compound = are_words or "-" in left + right or _COMPOUND.fullmatch(f"{left}-{right}")
        return not is_compound and not self._are_rare


@cache
def _korean_cost() -> Callable[[str], str]:
    """How unlikely MeCab finds its best analysis of a text."""
    import mecab_ko

    return mecab_ko.Tagger('-O "" -F "%s" -U "%s" -E "\\t%pc"').parse


def _splits_korean_word(line: str, following: str) -> bool:
    left, right = clean(line[-CONTEXT:]), clean(following[:CONTEXT])
    joined, spaced = (int(_korean_cost()(left + gap + right).split()[-1]) for gap in ("", " "))
    return joined < spaced


def _korean_splits(paragraphs: list[list[str]]) -> set[tuple[str, str]]:
    """Korean is wrapped between words by some programs, and between any syllables by others."""
    pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
    ends = [(a, b) for a, b in pairs if _HANGUL.match(a.rstrip()[-1] + b.lstrip()[0])]
    bare = [(a, b) for a, b in ends if not a[-1].isspace() and not b[0].isspace()]
    split = {pair for pair in bare if _splits_korean_word(*pair)}
    if len(split) <= SPLIT_SHARE * len(bare):
        return set()
    keeps_spaces = len(ends) - len(bare) > SPLIT_SHARE * len(ends)
    return set(bare) if keeps_spaces else split


def _ending(line: str, following: str, hyphens: _Hyphens) -> str:
    """The line, with whatever must stand between it and the next."""
    if line.endswith("\xad"):
        return line[:-1]
    if _UNSPACED.match(line[-1]) or _UNSPACED.match(following):
        return line
    if line[-1] not in "-‐–—" or not line[-2:-1].strip(" -"):
        return line + " "
    left, right = _WORD.findall(line[-60:]), _WORD.match(following)
    is_in_word = line[-1] in "-‐" and line[-2].isalpha()
    return line[:-1] if is_in_word and right and hyphens.splits(left[-1], right[0]) else line


def join(paragraphs: list[list[str]]) -> list[str]:
    """Each paragraph is a list of lines, none of them blank unless it is the only one."""
    hyphens, splits = _Hyphens(paragraphs), _korean_splits(paragraphs)
    return [
        "".join(
            a.strip() if (a, b) in splits else _ending(a.strip(), b.strip(), hyphens)
            for a, b in pairwise(lines)
        )
        + lines[-1].strip()
        for lines in paragraphs
    ]
