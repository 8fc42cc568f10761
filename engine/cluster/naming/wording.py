"""A phrase as people write it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.cluster.naming import russian
from engine.cluster.naming.candidates import Mention
from engine.cluster.naming.grammar import is_cyrillic, is_han, is_hangul
from engine.text.characters import compose
from engine.text.tokens import BOUND, Text

ACRONYM = 4  # letters at most
CAPITALISED = 0.2  # the vote of a mention whose capitals may be those of a title or a first word
SHOUTED = 0.01  # and of one in capitals throughout
INFLECTED = 0.1  # and of one in another case than the nominative
POOR_FORM = 0.15  # what a phrase is worth when the texts offer it only shouted

# Spaces of any kind, or a line break. No other punctuation lies inside a phrase.
_GAP = re.compile(r"[^\S\r\n]*\r?\n?[^\S\r\n]*|[-‐·/&]|\s&\s")
_WORD_START = re.compile(r"(?:[가-힣]+|[a-zA-Zа-яА-Я]+-)\Z")
_WORD_END = re.compile(r"-(?:[a-zA-Zа-яА-Я]+|\d{1,3}\b)")
_IN_ADDRESS = re.compile(r"(?:@|[a-z0-9][./!])\0|\0(?:@|[./!][a-z])")
_LONGEST_START = 12  # characters


def usual(mentions: Sequence[Mention]) -> tuple[Mention, float]:
    """A mention in the form that suits a heading best, and how well it does."""
    votes: dict[str, float] = {}
    examples: dict[str, Mention] = {}
    for mention in sorted(mentions, key=_neighbours):
        form = " ".join(mention.words)
        votes[form] = votes.get(form, 0) + _vote(form, mention)
        examples.setdefault(form, mention)
    best = max(votes, key=votes.__getitem__)
    is_shouted = best.isupper() and len(best) > ACRONYM and all(one.in_title for one in mentions)
    return examples[best], POOR_FORM if is_shouted else 1


def _neighbours(mention: Mention) -> int:
    """A mention with no word that carries weight on either side is least likely part of another."""
    return mention.before[:1].isalpha() + mention.after[1][:1].isalpha()


def _vote(form: str, mention: Mention) -> float:
    if form.isupper() and (mention.in_title or len(form) > ACRONYM):
        return SHOUTED
    if is_cyrillic(form) and not russian.is_nominative(mention.words[0]):
        return INFLECTED
    return CAPITALISED if (mention.in_title or not mention.before) and not form.islower() else 1


def quoted(mention: Mention, text: Text) -> str | None:
    """The phrase as the text has it, in whole words; None if it is not one phrase there."""
    whole = compose(text.title if mention.in_title else text.text)
    first, *others = (word.replace("_", " ") for word in mention.words)
    if first not in whole:
        return guessed(mention)
    start = -1
    while (start := whole.find(first, start + 1)) >= 0:
        phrase, end = first, start + len(first)
        for word in others:
            at = whole.find(word, end, end + len(word) + 8)
            if at < 0 or not _GAP.fullmatch(gap := whole[end:at]):
                break
            if gap.isspace() and is_han(word) and is_han(phrase[-1]):  # a list, not a phrase
                break
            phrase, end = phrase + (" " if gap.isspace() else gap) + word, at + len(word)
        else:
            before, after = whole[max(start - _LONGEST_START, 0) : start], whole[end : end + 30]
            is_inside_word = any(map(_is_spaced_letter, before[-1:] + after[:1]))
            if is_inside_word and _is_spaced_letter(first[0]) and _is_spaced_letter(phrase[-1]):
                continue
            is_counted = before[-1:].isdigit() and len(first) == 1  # 3倍, 제3자
            if not is_counted and not _IN_ADDRESS.search(f"{before[-2:]}\0{after[:2]}"):
                return _completed(before, phrase, after, mention)
    return None


def _is_spaced_letter(character: str) -> bool:
    return character.isalpha() and character < "\u3040"


def _completed(before: str, phrase: str, after: str, mention: Mention) -> str:
    """With the rest of a word that analysis has cut: Гран-при, 이셀 해협. But no particle."""
    start, end = _WORD_START.search(before), _WORD_END.match(after)
    phrase = (start[0] if start else "") + phrase + (end[0] if end else "")
    word, term = mention.after
    is_cut = len(word) == 1 and is_hangul(word) and after.startswith(word)
    return phrase + word if is_cut and term[0] != BOUND and term[-1] != "다" else phrase


def guessed(mention: Mention) -> str:
    """The phrase with the spaces that it is likely to have."""

    def gap(left: str, right: str) -> str:
        is_syllable = is_hangul(left) and is_hangul(right) and 1 in (len(left), len(right))
        return "" if is_syllable or is_han(left) or is_han(right) else " "

    rest = (gap(left, right) + right for left, right in pairwise(mention.words))
    return "".join([mention.words[0], *rest]).replace("_", " ")


def tidied(phrase: str) -> str:
    phrase = re.sub(r"['’][sS]$", "", phrase)
    words = phrase.split()
    is_acronym = [len(word) <= ACRONYM or not word.isalpha() for word in words]
    if phrase.isupper() and not all(is_acronym) and max(phrase) < "\u3040":
        return " ".join(word.capitalize() if word.isalpha() else word for word in words)
    return russian.in_nominative(phrase) if phrase and is_cyrillic(phrase) else phrase


def heading(phrases: Sequence[str]) -> str:
    text = ("、" if all(is_han(phrase[-1]) for phrase in phrases) else ", ").join(phrases)
    return text[0].upper() + text[1:] if text.split()[0].islower() else text  # but iPhone
