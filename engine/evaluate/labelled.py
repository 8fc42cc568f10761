"""Labelled documents in one form, whether they come from a corpus or from its export."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.classify.examples import Example
from engine.classify.space import BATCH
from engine.search.copies import WIDTH, find_originals, sketch
from engine.text.tokens import Tokens

Path = tuple[str, ...]  # a category's names, from the top down

MOST_UNLABELLED = 10_000  # from the first on, for the methods that learn from them too


class Case(NamedTuple):
    """A document and what people said about it."""

    id: str | int | None
    tokens: Tokens
    yes: Sequence[Path]
    no: Sequence[Path] = ()
    complete: bool = True
    side: str = ""  # of a given split: "train" or "test"


@dataclass(frozen=True)
class Labelled:
    """Categories are numbered by path, so no figure depends on the ids that a database gave."""

    cases: Sequence[Case]
    examples: list[Example]  # one for each case
    parents: dict[int, int | None]
    names: list[str]  # of each category, as export writes it
    unlabelled: Sequence[Tokens]

    @classmethod
    def of(cls, cases: Sequence[Case], unlabelled: Sequence[Tokens] = ()) -> "Labelled":
        stated = {path for case in cases for path in (*case.yes, *case.no)}
        paths = sorted({path[: depth + 1] for path in stated for depth in range(len(path))})
        ids = {path: at for at, path in enumerate(paths)}

        def example(case: Case, group: int) -> Example:
            yes, no = (frozenset(sorted(ids[p] for p in given)) for given in (case.yes, case.no))
            return Example(case.tokens, yes - no, no, case.complete, group)

        return cls(
            cases,
            list(map(example, cases, first_copies([case.tokens for case in cases]))),
            {at: ids.get(path[:-1]) for path, at in ids.items()},
            ["/".join(name.replace("/", r"\/") for name in path) for path in paths],
            unlabelled,
        )


def first_copies(documents: Sequence[Tokens]) -> list[int]:
    """The place of each document's first copy, which may be its own.

    Dates play no part: a reprint a year later gives the answer away just as well.
    """
    batches = (sketch(documents[at : at + BATCH]) for at in range(0, len(documents), BATCH))
    sketches = np.concatenate([np.empty((0, WIDTH), np.uint64), *batches])
    originals = find_originals(sketches, np.zeros(len(documents)))
    return np.where(originals < 0, np.arange(len(documents)), originals).tolist()
