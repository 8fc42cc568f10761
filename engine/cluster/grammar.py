"""Just enough of each language to tell a heading from a scrap of a sentence."""

import re
from collections.abc import Collection, Sequence

from engine.text.characters import simplify

_ENGLISH_NON_NOUN = re.compile(
    r"[a-z]{1,2}|.{2,}[^e]ed|.{3,}(?<![bpim])ly|.*['’](?!s$).*"
    r"|rose|fell|sent|sold|bought|won|lost|held|gave|given|paid|met|began|grew|left|born|due"
)
_RUSSIAN_VERB = re.compile(
    r".{2,}(?:[аяеиу]ть(?<!ласть)|ться|тся|лся|л[аио]сь|[аяи]л[аио]|[аяую]ет|[аяую]ют|[аяе]ешь"
    r"|(?:ов|ис|аз|ыв|ив|уч|ит)ал|[вчшжщдтн]ил|шел|шл[аио]|гибл?[аио]?|(?:ерж|ов)ан|росли?|[ае]н[ыо](?<!мены))"
    r"|идет|принят[аоы]?|идут|живет|ведет|дает|стоит|хочет|говорит|говорят"
)
_RUSSIAN_ADJECTIVE = re.compile(
    r".{2,}(?:ый|ые|ых|ыми?|ого|ому|ую|[нкв]ая|[нкв]ое|[сц]к(?:ий|ой|ие|их|ом|им|о))"
)
# How often a first word with each ending is in the nominative, roughly. The first that fits counts.
_NOMINATIVE = [
    (re.compile(f".*(?:{endings})"), chance)
    for endings, chance in [
        (r"[ое]м|[ое]в|[ая]ми?|[аяыи]х|[ое]го|[ыи]ми?|[ую]|[цс]ий|[ае]ний|логий", 0.02),
        (r"[ыи]й|ая|ое|[ыи]е|ия|[^аеиоуыэюяй]|о", 1),
        (r"[ое]й|ии|е", 0.05),
        (r"[ыи]", 0.25),
        (r"", 0.4),
    ]
]
_CHINESE_NOUNS = ("n", "vn", "an", "j", "eng", "x", "s")  # jieba's tags
_CHINESE_MODIFIERS = (*_CHINESE_NOUNS, "a", "b", "f", "l", "m", "t")
_PREPOSITIONS = frozenset(
    "~" + word for word in "в во на с со по к о об из от до для за у при".split()
)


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
        has_verb = any(_RUSSIAN_VERB.fullmatch(word) for word in words if word.islower())
        return not has_verb and not _RUSSIAN_ADJECTIVE.fullmatch(
            last if words[1:] else last.lower()
        )
    if any(term.endswith("다") and term != word for word, term in zip(words, terms, strict=True)):
        return False
    return not (last.islower() and _ENGLISH_NON_NOUN.fullmatch(last)) and first[-1] not in "'’"


def is_governed(word: str, before: str) -> bool:
    """Whether a Russian word follows a preposition, or looks like a genitive after a noun."""
    return before in _PREPOSITIONS or (word[-1] in "аяыи" and before[:1].isalpha())


def nominative(word: str, forms: Collection[str]) -> float:
    """How likely a Russian word is to be in the nominative, given the other forms that it has."""
    if not is_cyrillic(word) or word.isupper():
        return 1
    if re.fullmatch("[а-я]+(?:[ае]н|[иыя]т)ия(?<!мпания)", word):  # образования, but Германия
        return 0.1
    word = word.lower()
    is_masculine = word + "ом" in forms or word + "ов" in forms
    is_feminine = word + "а" in forms and any(word + end in forms for end in ("ой", "ы", "и"))
    if not is_masculine and (is_feminine or word + "ами" in forms):  # the genitive plural: стран
        return 0.1
    if word[-1] in "ыи" and word[:-1] + "ах" in forms:  # the plural is in use: выборы
        return 1
    if word[-1] == "а" and word[:-1] + "ом" in forms:  # the genitive: театра
        return 0.05
    return next(chance for ending, chance in _NOMINATIVE if ending.fullmatch(word))
