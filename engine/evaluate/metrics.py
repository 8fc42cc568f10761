"""How well filings agree with labels. Cheap to import."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import fmean
from typing import NamedTuple

from engine.classify.examples import Suggestion


class Outcome(NamedTuple):
    """A held-out document's labels, and what the model said, best first."""

    labels: frozenset[int]
    suggestions: Sequence[Suggestion]

    @property
    def filed(self) -> list[int]:
        return [one.category for one in self.suggestions if one.filed]

    @property
    def is_best_right(self) -> bool:
        return any(one.category in self.labels for one in self.suggestions[:1])


@dataclass
class Tally:
    right: int = 0
    labelled: int = 0
    filed: int = 0

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*(vars(one).values() for one in tallies), strict=True)))

    @property
    def precision(self) -> float | None:
        return self.right / self.filed if self.filed else None

    @property
    def recall(self) -> float | None:
        return self.right / self.labelled if self.labelled else None

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.labelled + self.filed) if self.right else 0.0


def tallies(outcomes: Iterable[Outcome]) -> dict[int, Tally]:
    """For each category that is some document's label or filing."""
    found: dict[int, Tally] = defaultdict(Tally)
    for outcome in outcomes:
        for category in outcome.labels:
            found[category].labelled += 1
        for category in outcome.filed:
            found[category].filed += 1
            found[category].right += category in outcome.labels
    return dict(sorted(found.items()))


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Accuracy is of the best suggestion, filed or not. Macro-F1 is over the labels that occur."""
    each = tallies(outcomes).values()
    total = Tally.total(each)
    return {
        "accuracy": fmean([one.is_best_right for one in outcomes if one.labels] or [0]),
        "micro_f1": total.f1,
        "macro_f1": fmean([one.f1 for one in each if one.labelled] or [0]),
        "precision": total.precision,
        "recall": total.recall,
    }


def confusion(outcomes: Iterable[Outcome]) -> Counter[tuple[int | None, int | None]]:
    """How often each label met each filing.

    A document's missed labels pair off with its wrong filings, and what is left over with None.
    So a row adds up to the category's labels, and a column to its filings.
    """
    cells = Counter[tuple[int | None, int | None]]()
    for outcome in outcomes:
        labels, filed = outcome.labels, outcome.filed
        cells.update((category, category) for category in filed if category in labels)
        wrong = [category for category in filed if category not in labels]
        cells.update(zip_longest(sorted(labels.difference(filed)), wrong))
    return cells
