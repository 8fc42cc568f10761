"""Just enough of each language to tell a heading from a scrap of a sentence."""

import re
from collections.abc import Sequence

from engine.cluster.naming import russian
from engine.text.characters import simplify

_ENGLISH_NON_NOUN = re.compile(
    r"[a-z]{1,2}|.{2,}[^e]ed|.{3,}(?<![bpim])ly|.*['’](?!s$).*"
    r"|rose|fell|sent|sold|bought|won|lost|held|gave|given|paid|met|began|grew|left|born|due"
)
_CHINESE_NOUNS = ("n", "vn", "an", "j", "eng", "x", "s")  # jieba's tags
_CHINESE_MODIFIERS = (*_CHINESE_NOUNS, "a", "b", "f", "l", "m", "t")


def is_han(word: str) -> bool:
    return "\u3400" <= word[0] <= "\u9fff"


def is_hangul(word: str) -> bool:
    return "가" <= word[0] <= "힣"


def is_cyrillic(word: str) -> bool:
    return "\u0400" <= word[0] <= "\u04ff"


def is_noun_phrase(words: Sequence[str], terms: Sequence[str]) -> bool:
    first, last = words[0], words[-1]
    if len("".join(words)) < 2 or len(set(terms)) < len(terms):
        return False
    if is_han(last):
        import rjieba

        *modifiers, head = (tag for _, tag in rjieba.tag(simplify("".join(words))))
        is_modified = all(tag.startswith(_CHINESE_MODIFIERS) for tag in modifiers)
        return is_modified and head.startswith(_CHINESE_NOUNS)
    if is_cyrillic(last):
        return russian.is_noun_phrase(list(words))
    if any(term.endswith("다") and term != word for word, term in zip(words, terms, strict=True)):
        return False
    return not (last.islower() and _ENGLISH_NON_NOUN.fullmatch(last)) and first[-1] not in "'’"
