"""A paragraph's lines to one line, by the rules of each language."""

import re
from collections import Counter
from itertools import pairwise

HANZI = "\u2e80-\u303f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
BULLET = re.compile(
    r"\s*(?:[-*+–]\s|[•◦▪■□●○◆◇▶※·①-⑳\uf0a7\uf0b7]|(?:\d{1,2}|[a-zа-я가나다라마바사])\)\s"
    r"|\d{1,2}\.\s|\(\d{1,2}\)\s|（[\d一二三四五六七八九十]+）|[\d一二三四五六七八九十]{1,2}、)"
)
SPLIT_SHARE = 0.15  # of Korean line ends that look split; breaking anywhere splits about half

_UNSPACED = re.compile(f"[{HANZI}]")
_HANGUL = re.compile("[가-힣]{2}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Compounds that keep their hyphen, by their first or their last part.
_COMPOUND = re.compile(
    r"(self|well|half|long|short|high|low|кое|северо|юго|вице)-.*|из-(за|под)|во?-\w+ых"
    r"|по-\w+(ски|ому|ему)|.*-(based|owned|backed|known|term|scale|либо|нибудь|таки)"
    r"|(кто|что|как|где|когда|куда|почему|как(ой|ая|ие|ое|их)|кого|чего)-то"
)


def _keeps_hyphen(left: str, right: str, words: Counter[str]) -> bool:
    """The document's other words say whether this one is written with a hyphen."""
    if right[0].isupper() and not left.isupper():
        return True
    left, right = left.lower(), right.lower()
    if words[left + right] or words[f"{left}-{right}"]:
        return words[f"{left}-{right}"] > words[left + right]
    are_words = all(len(part) > 3 and words[part] > 1 for part in (left, right))
    return are_words or "-" in left + right or bool(_COMPOUND.fullmatch(f"{left}-{right}"))


def _splits_korean_word(line: str, following: str) -> bool:
    return False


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


def _ending(line: str, following: str, words: Counter[str]) -> str:
    """The line, with whatever must stand between it and the next."""
    if line.endswith("\xad"):
        return line[:-1]
    if _UNSPACED.match(line[-1]) or _UNSPACED.match(following):
        return line
    if line[-1] not in "-‐" or not line[-2:-1].isalnum():
        return line + " "
    left, right = _WORD.findall(line[-60:]), _WORD.match(following)
    is_word = line[-2].isalpha() and left and right
    return line[:-1] if is_word and right and not _keeps_hyphen(left[-1], right[0], words) else line


def join(paragraphs: list[list[str]]) -> list[str]:
    """Each paragraph is a list of lines that are not blank."""
    words = Counter(
        word for lines in paragraphs for line in lines for word in _WORD.findall(line.lower())
    )
    splits = _korean_splits(paragraphs)
    return [
        "".join(
            a.strip() if (a, b) in splits else _ending(a.strip(), b.strip(), words)
            for a, b in pairwise(lines)
        )
        + lines[-1].strip()
        for lines in paragraphs
    ]
