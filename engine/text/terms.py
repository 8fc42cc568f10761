"""From a word to its term."""

import re

from engine.text import chinese, english, russian
from engine.text.tokens import WEIGHTLESS

_STOP_WORDS = english.STOP_WORDS | russian.STOP_WORDS | chinese.STOP_WORDS
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def terms_of(words: list[str], folded: list[str], readings: list[str]) -> list[str]:
    """The terms of words, given also folded, and with the readings of their hints if any."""
    terms, stem = folded.copy(), english.stem
    for at, (plain, reading) in enumerate(zip(folded, readings, strict=True)):
        if reading or plain in _STOP_WORDS or not plain.isalpha():
            terms[at] = _term(words[at], plain, reading)
        elif plain.isascii():  # the commonest case, without a call
            terms[at] = stem(plain)
        elif plain < "\u3040":  # Chinese and Korean words stay as they are
            terms[at] = _term(words[at], plain)
    return terms


def _term(word: str, folded: str, reading: str = "") -> str:
    if reading:
        return (
            WEIGHTLESS + _term(word, folded).lstrip(WEIGHTLESS)
            if reading == WEIGHTLESS
            else reading
        )
    if folded in _STOP_WORDS:
        return word if word in english.ACRONYMS else WEIGHTLESS + folded
    if not folded.isalpha():
        if folded[-1] <= "9":
            return _THOUSANDS.sub("", folded) if "," in folded else folded
        if "." in folded and folded[0] > "9":  # U.S.
            return _term(word.replace(".", "").upper(), folded.replace(".", ""))
        if folded.endswith("'s"):
            return _term(word[:-2], folded[:-2])
    return english.stem(folded) if folded[-1] < "\u0400" else russian.stem(folded) or folded
