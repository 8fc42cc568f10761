"""Which examples teach, and which are held out to test on. Cheap to import."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.classify.examples import Example
from engine.speech import gettext

ONE_IN = 4  # of the complete documents is held out
SPLIT = ("split", "Split", "SPLIT")  # the column's names


class CannotEvaluate(ValueError):
    """Says in one plain sentence what is missing."""


class Split(NamedTuple):
    """Places in the list of examples, in rising order."""

    train: list[int]
    test: list[int]
    is_given: bool
    seed: int

    def sample(self, train: int | None, test: int | None) -> "Split":
        """At most so many of each side. A smaller sample lies within a larger one."""

        def some(places: list[int], most: int | None) -> list[int]:
            return sorted(random.Random(self.seed).sample(places, len(places))[:most])

        return self._replace(train=some(self.train, train), test=some(self.test, test))


def side_of(columns: Mapping[str, Any]) -> str:
    """What a document's `split` column says, if it has one."""
    return next((str(columns[name]).strip().lower() for name in SPLIT if name in columns), "")


def split(examples: Sequence[Example], sides: Sequence[str], seed: int = 0) -> Split:
    """As `sides` says, if it names both a test and something to learn from; else drawn by lot.

    Only complete documents are tested on: of the others, nobody knows which filings are wrong.
    """
    train = [at for at, side in enumerate(sides) if side in ("train", "")]
    test = [at for at, side in enumerate(sides) if side == "test" and examples[at].complete]
    if is_given := bool(train and test):
        return Split(train, test, is_given, seed)
    train, test = _draw(examples, seed)
    if not any(examples[at].yes for at in test):
        raise CannotEvaluate(
            gettext(
                "There are too few labels to hold some back: a category needs at least %s"
                " different documents whose labels are complete."
            )
            % ONE_IN
        )
    return Split(train, test, is_given, seed)


def _draw(examples: Sequence[Example], seed: int) -> tuple[list[int], list[int]]:
    """Every fourth document of each category, a document counting under its rarest one.

    Copies go together, and each category keeps its first three documents to learn from.
    """
    sizes = Counter(category for example in examples for category in example.yes)
    copies = defaultdict(list)
    for at, example in enumerate(examples):
        copies[("alone", at) if example.group is None else example.group].append(at)
    groups = list(copies.values())
    random.Random(seed).shuffle(groups)
    dealt, held_out = Counter[int | None](), set[int]()
    for group in groups:
        if complete := [examples[at] for at in group if examples[at].complete]:
            rarest = min(sorted(complete[0].yes), key=sizes.__getitem__, default=None)
            dealt[rarest] += 1
            if dealt[rarest] % ONE_IN == 0:
                held_out.update(group)
    train = [at for at in range(len(examples)) if at not in held_out]
    return train, [at for at in sorted(held_out) if examples[at].complete]
