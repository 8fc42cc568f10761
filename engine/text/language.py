"""A text's language: by its script, and by py3langid only where the words raise a doubt."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.text import english, russian
from engine.text.characters import CYRILLIC, HAN, HANGUL, KANA, LATIN, LETTER

SUPPORTED = ("en", "ko", "zh", "ru")
UNKNOWN = "und"

LETTERS_PER_CJK = 8  # "Galaxy S24 Ultra 출시" is Korean
LATIN_PER_CYRILLIC = 3  # and "Apple MacBook Pro подорожал" is Russian
OPENING = 300  # characters that py3langid sees
CONFIDENCE = 0.9  # below it, a short text keeps its script's usual language

_CANDIDATES = """en ru ar be bg bn ca cs da de el es et fa fi fr he hi hr hu hy id it ka kk lt lv mk
    mn nl no pl pt ro sk sl sr sv sw ta th tl tr uk ur vi""".split()
_FOREIGN_WORDS = frozenset(
    """de la le les des du et un une est dans pour sur au el los las del en y que por con para una
    il di che della non da em um uma os der die das und den von zu mit ist im ein eine nicht auf het
    een van op niet och att som og til av på ja ei se na w z nie jest je ve bir bu dan yang untuk
    ang ng mga ya wa се ще са това като че да""".split()
)
_FOREIGN_LETTER = re.compile(r"[\u00df-\u024f\u1e00-\u1eff\u0450\u0452-\u052f]")
_SIGNS = dict.fromkeys(_FOREIGN_WORDS, 1) | dict.fromkeys(
    english.STOP_WORDS | russian.STOP_WORDS, -1
)


def by_script(counts: Sequence[int]) -> str:
    """The usual language of a text's main script, from its counts of each kind of character."""
    cjk = counts[HAN] + counts[HANGUL] + counts[KANA]
    if cjk and cjk * LETTERS_PER_CJK >= counts[LATIN] + counts[CYRILLIC] + counts[LETTER]:
        if counts[KANA] * 10 > cjk:
            return "ja"
        return "ko" if counts[HANGUL] * 3 >= counts[HAN] else "zh"
    if counts[LETTER] > counts[LATIN] + counts[CYRILLIC]:
        return UNKNOWN
    if counts[CYRILLIC] and counts[CYRILLIC] * LATIN_PER_CYRILLIC >= counts[LATIN]:
        return "ru"
    return "en"


def foreignness(words: list[str]) -> Ints:
    """-1 for a sign of English or Russian, 1 for a sign of another language. Names are neither."""
    signs = np.fromiter(map(_SIGNS.get, words, repeat(0)), np.int8, len(words))
    lines = "\n".join(words)
    line = at = 0
    for letter in () if lines.isascii() else _FOREIGN_LETTER.finditer(lines):
        line, at = line + lines.count("\n", at, letter.start()), letter.start()
        signs[line] = words[line].islower()
    return signs


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CANDIDATES)
    return identifier


def identify(text: str, otherwise: str) -> str:
    language, confidence = _identifier().classify(text[:OPENING].encode(errors="replace"))
    return language if confidence >= CONFIDENCE else otherwise
