"""A phrase as people write it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.cluster.candidates import Mention
from engine.cluster.grammar import directness, is_han, is_hangul
from engine.text.characters import compose
from engine.text.tokens import Text

ACRONYM = 4  # letters at most
IN_TITLE = 0.2  # the vote of a title on spelling, since titles are often in capitals

_GAP = r"([ \t]*\r?\n?[ \t]*|[-‐·/&]| & )"  # no other punctuation lies inside a phrase


def usual(mentions: Sequence[Mention]) -> Mention:
    """A mention in the phrase's most usual form."""
    votes: dict[str, float] = Counter()  # type: ignore[assignment]
    examples: dict[str, Mention] = {}
    for mention in mentions:
        form = " ".join(mention.words)
        vote = directness(mention.words, mention.before)
        votes[form] += vote * (IN_TITLE if mention.in_title and not form.islower() else 1)
        examples.setdefault(form, mention)
    return examples[max(votes, key=lambda form: (not form.isupper(), votes[form]))]


def gaps_in(text: Text, words: Sequence[str]) -> Sequence[str] | None:
    """What stands between the words, or None if punctuation parts them."""
    whole = compose(f"{text.title}\0{text.text}")
    start = whole.find(words[0])
    while start >= 0:
        at, gaps = start + len(words[0]), []
        for word in words[1:]:
            end = whole.find(word, at, at + len(word) + 8)
            if end < 0 or not re.fullmatch(_GAP, gap := whole[at:end]):
                break
            gaps.append(" " if gap.isspace() else gap)
            at = end + len(word)
        else:
            return gaps
        start = whole.find(words[0], start + 1)
    return None


def likely_gaps(words: Sequence[str]) -> list[str]:
    def is_closed(left: str, right: str) -> bool:
        is_syllable = is_hangul(left) and is_hangul(right) and 1 in (len(left), len(right))
        return is_syllable or is_han(left) or is_han(right)

    return ["" if is_closed(*pair) else " " for pair in pairwise(words)]


def written(words: Sequence[str], gaps: Sequence[str]) -> str:
    is_shouted = all(map(str.isupper, words))
    calm = [w.title() if is_shouted and len(w) > ACRONYM and w.isalpha() else w for w in words]
    phrase = "".join(word + gap for word, gap in zip(calm, [*gaps, ""], strict=True))
    return phrase.replace("_", " ").removesuffix("'s").removesuffix("’s")


def heading(phrases: Sequence[str]) -> str:
    text = ("、" if all(is_han(phrase[-1]) for phrase in phrases) else ", ").join(phrases)
    return text[0].upper() + text[1:] if text.split()[0].islower() else text  # but iPhone
