"""Russian phrases as headings, by the dictionary of pymorphy3."""

from functools import cache, lru_cache
from typing import Any

PLAUSIBLE = 0.3  # of the likeliest reading's probability
_MODIFIERS = ("ADJF", "PRTF")
_NO_HEADING = ("VERB", "INFN", "GRND", "PRTS", "ADJS", "COMP", "ADVB", "PRED")


@cache
def _dictionary() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@lru_cache(maxsize=20_000)
def _readings(word: str, least: float = PLAUSIBLE) -> list[Any]:
    """The plausible ones, likeliest first. None for an acronym or a word that it does not know."""
    found = [] if word.isupper() else [one for one in _dictionary().parse(word) if one.is_known]
    return [one for one in found if one.score >= least * found[0].score]


def _is(word: str, *kinds: str) -> bool:
    return any(one.tag.POS in kinds for one in _readings(word)[:1])


def is_noun_phrase(words: list[str]) -> bool:
    is_name = words[-1].istitle() and any("Surn" in one.tag for one in _readings(words[-1]))
    has_verb = any(_is(word, *_NO_HEADING) for word in words)
    return not has_verb and (is_name or not _is(words[-1], *_MODIFIERS))


def is_nominative(word: str) -> bool:
    return not _readings(word) or any(one.tag.case == "nomn" for one in _readings(word))


def in_nominative(phrase: str) -> str:
    """Its first noun, with the adjectives before it and the rest of a name after it."""
    words = phrase.split(" ")
    at = next((at for at, word in enumerate(words) if not _is(word, *_MODIFIERS)), 0)
    if not _is(words[at], "NOUN") or all(map(is_nominative, words[: at + 1])):
        return phrase
    cases = {(one.tag.case, one.tag.number) for word in words[:at] for one in _readings(word)}
    nouns = [one for one in _readings(words[at], 0) if one.tag.POS == "NOUN"]
    head = next((one for one in nouns if (one.tag.case, one.tag.number) in cases), nouns[0])
    form = {"nomn", head.tag.number}
    gender = {head.tag.gender} - {None} if head.tag.number == "sing" else set()
    changes = [(_readings(word)[0], form | gender) for word in words[:at]] + [(head, form)]
    if "Name" in head.tag and words[at + 1 :]:
        changes += [(one, form | gender) for one in _readings(words[at + 1]) if "Surn" in one.tag][
            :1
        ]
    for place, (reading, wanted) in enumerate(changes):
        if not (inflected := reading.inflect(wanted - {None})):
            return phrase
        words[place] = _spelled_like(inflected.word, words[place])
    return " ".join(words)


def _spelled_like(word: str, model: str) -> str:
    word = word if "ё" in model else word.replace("ё", "е")
    return "".join(
        a.upper() if b.isupper() else a for a, b in zip(word, model.ljust(len(word)), strict=False)
    )
