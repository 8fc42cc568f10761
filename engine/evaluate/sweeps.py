"""The runs of a comparison. Each sweep varies one thing and leaves the rest at its default."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.classify.methods import METHODS

FEATURE_COUNTS = (100, 300, 1000, 3000, 10_000)
NEIGHBOURS = (1, 3, 10, 30, 100)
WEIGHTINGS = ("bnc", "nnc", "lnc", "ntc", "ltc")  # in SMART's notation
HALVINGS = 4  # of the examples, for the curve by number of labels
FEWEST_EXAMPLES = 8


class Trial(NamedTuple):
    sweep: str
    value: str | int | None  # of what its sweep varies; None for no limit
    options: dict[str, Any]
    examples: int  # how many to learn from


def trials(examples: int) -> Iterator[Trial]:
    """For a split with so many examples to learn from. What matters most to an editor is first."""
    for method in METHODS:
        yield Trial("method", method, {"method": method}, examples)
    for halvings in range(HALVINGS, -1, -1):
        if (fewer := examples >> halvings) >= min(FEWEST_EXAMPLES, examples):
            yield Trial("labels", fewer, {}, fewer)
    for count in FEATURE_COUNTS:
        yield Trial("feature_count", count, {"feature_count": count}, examples)
    yield Trial("feature_count", None, {}, examples)
    for weighting in WEIGHTINGS:
        yield Trial("weighting", weighting, {"weighting": weighting}, examples)
    for k in NEIGHBOURS:
        if k <= examples:
            yield Trial("k", k, {"method": "knn", "k": k}, examples)
