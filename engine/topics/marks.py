"""What survives translation letter for letter: a report's numbers, and the sound of its names."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from math import log1p, tanh
from typing import NamedTuple

from engine.text.tokens import PART, Tokens, has_weight

OPENING = 120  # tokens, which is about as far as a sentence model reads
SHORTEST_NAME = 3  # consonants; fewer match by chance
# Round values near a logistic fit to the sample and to unrelated real articles.
NUMBERS, OTHER_NUMBERS, NAMES = 0.22, 0.1, 0.1
BAR = 0.7  # the cosine, with that support, from which two reports are of one event
STEEPNESS = 15.0  # of the log odds
# Consonants that transliteration confuses are one, as in Soundex. The Korean ones are the
# initial and final letters that a syllable decomposes into.
_SOUNDS = {
    "P": "bpfvбпфвᄇᄈᄑᆸᇁ",
    "K": "cgkqгкᄀᄁᄏᆨᆩᆿ",
    "T": "dtдтᄃᄄᄐᆮᇀ",
    "S": "sjzжзсцчшщᄉᄊᄌᄍᄎ",
    "L": "lrлрᄅᆯ",
    "M": "mмᄆᆷ",
    "N": "nнᄂᆫᆼ",
    "KS": "x",
}
_CONSONANTS = str.maketrans({one: sound for sound, letters in _SOUNDS.items() for one in letters})
_SOFT = re.compile(r"ch|c(?=[eiy])|dge|дж")
_UNHEARD = re.compile(r"[^A-Z]")
_DOUBLED = re.compile(r"(.)\1+")
_NUMBER = re.compile(r"[0-9]{1,15}(?:[.,][0-9]{1,6})?")
_YEAR = re.compile(r"(19|20)\d\d")
_SCALES = {
    3: "thousands?|тыс|тысяч.*|천|千",
    4: "만|万.?",
    6: "millions?|mln|млн|миллион.*|백만",
    7: "천만",
    8: "억|亿.?",
    9: "billions?|bn|млрд|миллиард.*",
    12: "trillions?|трлн|триллион.*|조|万亿.?",
}
_SCALE = re.compile("|".join(f"(?P<e{power}>{words})" for power, words in _SCALES.items()))


class Marks(NamedTuple):
    """Each maps a form that is the same in every language to a term of the report."""

    numbers: dict[str, str]
    names: dict[str, str]
    sounds: dict[str, str]  # of all that may be names: in Korean, nothing tells which are

    @classmethod
    def of(cls, document: Tokens) -> "Marks":
        words, terms = (part.split(maxsplit=OPENING)[:OPENING] for part in document[1:])
        terms = [term.replace(PART, "") or term for term in terms]
        marks = cls(dict(_numbers(words, terms)), {}, {})
        plain = {term for word, term in zip(words, terms, strict=True) if word[0].islower()}
        for at, (word, term) in enumerate(zip(words, terms, strict=True)):
            if has_weight(term) and term not in plain and word[0].isalpha():
                # A Russian word has an ending, and its stem may have lost too much.
                forms = {
                    one: term for one in map(_sound, (word, term)) if len(one) >= SHORTEST_NAME
                }
                marks.names.update(forms if word[0].isupper() else {})
                if (
                    document.language == "ko"
                ):  # its analysis cuts up the names that it does not know
                    runs = (_sound("".join(words[at : at + size])) for size in (2, 3))
                    forms |= {one: term for one in runs if len(one) > SHORTEST_NAME}
                marks.sounds.update(forms)
        return marks


def _numbers(words: list[str], terms: list[str]) -> Iterator[tuple[str, str]]:
    """Each by its value, since 34 million is 3400만. Years and single digits tell nothing."""
    carried = Decimal()
    for at, term in enumerate(terms):
        if not (number := _NUMBER.match(term)):
            continue
        unit = term[number.end() :]
        after = [*([unit] if unit else []), *words[at + 1 : at + 3], "", ""]
        scale = _SCALE.fullmatch(after[0].lower())
        power = int(str(scale.lastgroup)[1:]) if scale else 0
        value, carried = carried + Decimal(number[0].replace(",", ".")).scaleb(power), Decimal()
        if power in (4, 8) and _NUMBER.match(after[1]):  # as in 5만 8000
            carried = value
        elif (value >= 10 or value % 1) and not _YEAR.fullmatch(figure := f"{value.normalize():f}"):
            yield figure, term


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    letters = _SOFT.sub("s", unicodedata.normalize("NFD", word.lower().removesuffix("'s")))
    return _DOUBLED.sub(r"\1", _UNHEARD.sub("", letters.translate(_CONSONANTS)))


def shared_numbers(a: Marks, b: Marks) -> set[str]:
    return a.numbers.keys() & b.numbers.keys()


def shared_names(a: Marks, b: Marks) -> set[str]:
    return a.names.keys() & b.sounds.keys() | b.names.keys() & a.sounds.keys()


def support(a: Marks, b: Marks) -> float:
    """What the marks add to two reports' cosine. Long ones are less often shared by chance."""
    numbers = shared_numbers(a, b)
    agreeing = _worth(numbers)
    differing = min(_worth(one.numbers.keys() - numbers) for one in (a, b))
    names = sum(min(len(name), 5) - SHORTEST_NAME + 0.5 for name in shared_names(a, b))
    return NUMBERS * log1p(agreeing) - OTHER_NUMBERS * log1p(differing) + NAMES * log1p(names)


def likelihood(margin: float) -> float:
    """That two reports are of one event, from how far their score is above its bar."""
    return (1 + tanh(STEEPNESS * margin / 2)) / 2


def _worth(numbers: set[str]) -> float:
    return sum(min(len(number), 3) / 2 for number in numbers)
