"""What goes into training, and what comes out of filing. Cheap to import."""

from typing import Literal, NamedTuple

from engine.text.tokens import Tokens

Reason = Literal["filed", "below", "outranked", "unfamiliar", "unlearned"]

# A few stray second labels do not make a corpus multi-label; Reuters has them on one story in six.
STRAY_SHARE = 0.02
SUGGESTIONS = 3  # that a document gets, unless it is filed in more categories


class Example(NamedTuple):
    """A document and its labels, as category ids."""

    tokens: Tokens
    yes: frozenset[int]
    no: frozenset[int] = frozenset()
    complete: bool = True  # every other category is a no
    group: int | None = None  # copies share a group, and stay on one side of any split


class Suggestion(NamedTuple):
    category: int
    confidence: float
    filed: bool


class Explanation(NamedTuple):
    confidence: float
    threshold: float
    reason: Reason
    weights: list[float]  # for each of `terms.split()`: how much it speaks for (+) or against (-)


class Point(NamedTuple):
    """What filing at a threshold gave on held-out examples."""

    threshold: float
    precision: float
    recall: float


class Rule(NamedTuple):
    """A query, how many examples it finds, and how many of those belong to the category."""

    query: str
    covered: int
    correct: int


class CannotTrain(ValueError):
    """Says in one plain sentence what is missing."""
