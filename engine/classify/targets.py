"""Labels as the yes, no or unknown of each example in each category that can be learned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.arrays import Bools, Ints
from engine.classify.examples import STRAY_SHARE, Example
from engine.classify.tree import Tree

YES, UNKNOWN, NO = 1, 0, -1


def _is_single_label(stated: csr_array, complete: Bools) -> bool:
    labels = (stated == YES).sum(axis=1)[complete]
    return bool(np.sum(labels > 1) < STRAY_SHARE * np.sum(labels > 0))


@dataclass(frozen=True)
class Targets:
    """A category's column stands for documents that belong there and no deeper."""

    categories: Ints
    stated: csr_array  # (examples, categories) of YES and NO
    complete: Bools
    single_label: bool = False

    @classmethod
    def of(cls, examples: Sequence[Example], tree: Tree, labels: str = "auto") -> "Targets":
        yeses = [tree.most_specific(example.yes) for example in examples]
        column = {category: at for at, category in enumerate(sorted(frozenset().union(*yeses)))}
        within: dict[int, list[int]] = {}
        for category in column:
            for holder in (category, *tree.ancestors[category]):
                within.setdefault(holder, []).append(category)

        def row(yes: Iterable[int], no: Iterable[int]) -> dict[int, int]:
            refused = {column[below]: NO for category in no for below in within.get(category, ())}
            return refused | {column[category]: YES for category in yes}

        rows = [row(yes, example.no) for yes, example in zip(yeses, examples, strict=True)]
        arrays = (
            np.array([sign for signs in rows for sign in signs.values()], np.int8),
            np.array([at for signs in rows for at in signs], np.int32),
            np.cumsum([0, *map(len, rows)]),
        )
        stated = csr_array(arrays, shape=(len(rows), len(column)))
        complete = np.array([example.complete for example in examples], bool)
        single_label = (
            _is_single_label(stated, complete) if labels == "auto" else labels == "single"
        )
        return cls(np.array(list(column), np.int64), stated, complete, single_label)

    def rows(self, chosen: Ints) -> "Targets":
        return replace(self, stated=self.stated[chosen], complete=self.complete[chosen])

    def signs(self, columns: slice = slice(None)) -> Ints:
        """YES, NO or UNKNOWN, as a dense (examples, columns) array."""
        signs = self.stated[:, columns].toarray()
        signs[(signs == UNKNOWN) & self.complete[:, None]] = NO
        return signs

    def contrasted(self, columns: slice = slice(None)) -> Ints:
        """The signs to learn from. While noes are lacking, other categories' members stand in.

        Yeses alone would teach a model to file everything, and rejections show only near misses.
        With a tenth of 300 Reuters examples complete, precision was 0.47 without stand-ins.
        """
        signs = self.signs(columns)
        if not self.complete.all():
            elsewhere = (self.stated == YES).sum(axis=1) > 0
            is_lacking = self.single_label or self.complete.sum() < np.sum(
                elsewhere & ~self.complete
            )
            lacking = is_lacking | ~np.any(signs == NO, axis=0)
            signs[(signs == UNKNOWN) & elsewhere[:, None] & lacking] = NO
        return signs

    @property
    def exclusive(self) -> bool:
        """Whether the categories' probabilities add up to one."""
        return self.single_label and int(np.count_nonzero(self.sizes())) > 1

    def with_unlabelled(self, count: int) -> "Targets":
        """With more rows, about which nothing is known."""
        blank = csr_array((count, len(self.categories)), dtype=np.int8)
        stated = vstack([self.stated, blank], format="csr")
        return replace(self, stated=stated, complete=np.pad(self.complete, (0, count)))

    def judged(self) -> Bools:
        """The rows about which anything is known."""
        return self.complete | (np.diff(self.stated.indptr) > 0)

    def members(self) -> csr_array:
        """1 where an example belongs to a category."""
        return (self.stated == YES).astype(np.float32)

    def sizes(self) -> Ints:
        """How many members each category has."""
        return (self.stated == YES).sum(axis=0)
