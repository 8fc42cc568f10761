"""Where in a text a query's words are, by the same tokens that made it match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from engine.search.index import pieces
from engine.text.characters import fold

if TYPE_CHECKING:
    from engine.text.analysis import Span

Range = tuple[int, int]


@dataclass
class Wanted:
    spellings: set[tuple[str, ...]] = field(default_factory=set)
    prefixes: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.spellings or self.prefixes)

    def ranges(self, spans: Sequence["Span"]) -> list[Range]:
        """The stretches to highlight, in order, with those that touch joined."""
        prefixes = tuple(self.prefixes)
        words = fold("\n".join(span.word for span in spans)).split("\n") if prefixes else []
        found = [s[:2] for s, word in zip(spans, words, strict=False) if word.startswith(prefixes)]
        located = [piece for span in spans for piece in _pieces_of(span)]
        names = tuple(name for name, _, _ in located)
        lengths, firsts = set(map(len, self.spellings)), {one[0] for one in self.spellings}
        found += [
            (located[at][1], located[at + length - 1][2])
            for at, name in enumerate(names)
            if name in firsts
            for length in lengths
            if at + length <= len(names) and names[at : at + length] in self.spellings
        ]
        joined: list[Range] = []
        for start, end in sorted(found):
            if joined and start <= joined[-1][1]:
                start, end = joined[-1][0], max(end, joined.pop()[1])
            joined.append((start, end))
        return joined


def _pieces_of(span: "Span") -> Iterator[tuple[str, int, int]]:
    names = pieces(span.term).split()
    ends = list(accumulate(map(len, names), initial=span.start))
    for at, name in enumerate(names):
        start, end = ends[at : at + 2] if ends[-1] == span.end else (span.start, span.end)
        yield name, start, end


def best_window(ranges: Sequence[Range], width: int) -> int:
    """Where to start an excerpt so that it holds as many ranges as possible."""
    starts = [start for start, _ in ranges[:200]]
    return max(starts, key=lambda at: sum(at <= start < at + width for start in starts), default=0)
