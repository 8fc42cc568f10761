"""What goes into analysis, and what comes out. Cheap to import."""

from typing import NamedTuple

# Raise this whenever analysis gives other tokens for the same text: stored ones are then redone.
ANALYSER_VERSION = 1

WEIGHTLESS = "~"  # starts a stop word or a word of a headline tag: searchable, but in no vector
BOUND = "+"  # starts a Korean particle or ending: weightless, and never the start of a match
PART = "/"  # separates the parts of a Korean compound


class Text(NamedTuple):
    title: str = ""
    text: str = ""
    language: str = ""  # detected when empty


class Tokens(NamedTuple):
    """A document's tokens in order, as written and as terms.

    Each string is the title's tokens, a newline, then the text's, with spaces between tokens. So
    `words.split()` and `terms.split()` line up.
    """

    language: str
    words: str
    terms: str


def has_weight(term: str) -> bool:
    return term[0] not in (WEIGHTLESS, BOUND)
