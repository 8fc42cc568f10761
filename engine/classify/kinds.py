"""The kinds of feature, and how each is counted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.text.tokens import Tokens
from engine.vectors.codebook import Codebook
from engine.vectors.counts import Counts, count_words, read
from engine.vectors.features import SYLLABIC, count_letters, count_pairs, count_syllables
from engine.vectors.phrases import LONGEST, count_phrases
from engine.vectors.recipe import Recipe


class Kind(NamedTuple):
    name: str
    feature: str  # what the `features` option calls it
    weight: float
    least_df: int  # rarer features are left out


# The first four were chosen together, on public sets of headlines, abstracts, stories and posts.
KINDS = (
    Kind("terms", "words", 1.0, 1),
    Kind("pairs", "pairs", 0.4, 2),
    Kind("letters", "characters", 0.5, 2),
    Kind("syllables", "characters", 0.8, 1),
    Kind("phrases", "phrases", 0.4, 2),
    Kind("collocations", "collocations", 0.4, 2),
    Kind("clusters", "clusters", 1.0, 1),
    Kind("soft", "soft-clusters", 1.0, 1),
    Kind("codes", "codes", 1.0, 1),
)
CODED = ("clusters", "soft", "codes")
TITLE_WEIGHT = 3
OPENING = 100  # characters: letter n-grams help a headline, and in a long text only cost time
SYLLABIC_OPENING = 1000  # longer, because syllables make up for the word splitter's mistakes


def kinds_of(recipe: Recipe, is_plain: bool) -> list[Kind]:
    chosen = [kind for kind in KINDS if recipe.counts(kind.feature)]
    return [kind._replace(weight=1.0, least_df=1) for kind in chosen] if is_plain else chosen


def count_kinds(
    documents: Sequence[Tokens],
    kinds: Sequence[Kind],
    codebooks: Mapping[str, Codebook],
    is_plain: bool,
) -> list[Counts]:
    """Plain counts take all of a text, and its title once."""
    stream = read([document.terms for document in documents])
    title = 1 if is_plain else TITLE_WEIGHT
    opening, syllabic = (None, None) if is_plain else (OPENING, SYLLABIC_OPENING)

    def counted(name: str) -> Counts:
        match name:
            case "terms":
                return count_words(stream, title)
            case "pairs":
                return count_pairs(stream, title)
            case "letters":
                return count_letters([one.words[:opening] for one in documents], title)
            case "syllables":
                texts = [one.words[:syllabic] * (one.language in SYLLABIC) for one in documents]
                return count_syllables(texts, title)
            case "phrases":
                return count_phrases(stream, title, 2, LONGEST)
            case "collocations":
                return count_phrases(stream, title, 2, 2)
        return codebooks[name].count(stream, title)

    return [counted(kind.name) for kind in kinds]
