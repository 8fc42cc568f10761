"""From a word to its term."""

import re

from engine.text import chinese, english, russian
from engine.text.tokens import WEIGHTLESS

_STOP_WORDS = english.STOP_WORDS | russian.STOP_WORDS | chinese.STOP_WORDS
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def term_of(word: str, folded: str, reading: str) -> str:
    """The term of a word, given also folded, with the reading that its hint gives it if any."""
    if reading == WEIGHTLESS:
        return WEIGHTLESS + term_of(word, folded, "").lstrip(WEIGHTLESS)
    if reading:
        return reading
    if folded in _STOP_WORDS:
        return word if word in english.ACRONYMS else WEIGHTLESS + folded
    last = folded[-1]
    if last > "ԯ":  # past the Cyrillic block: scripts that have no stemmer
        return folded
    if last <= "9":
        return _THOUSANDS.sub("", folded) if "," in folded else folded
    if "." in folded and folded[0] > "9":
        return term_of(word.replace(".", "").upper(), folded.replace(".", ""), "")
    if folded.endswith("'s"):
        return term_of(word[:-2], folded[:-2], "")
    return russian.stem(folded) or folded if last >= "Ѐ" else english.stem(folded)
