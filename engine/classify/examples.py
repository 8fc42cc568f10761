"""What goes into training, and what comes out of filing. Cheap to import."""

from typing import NamedTuple

from engine.text.tokens import Tokens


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


class CannotTrain(ValueError):
    """Says in one plain sentence what is missing."""
