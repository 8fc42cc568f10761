"""Story segmentation: where each story of a bulletin starts, however many there are."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from engine.arrays import Floats
from engine.text.analysis import Analyser, analyse
from engine.text.sentences import is_heading, paragraph_ends, sentences
from engine.text.tokens import Text
from engine.topics import segment_cues, segment_weights
from engine.topics.segment_features import Passage
from engine.topics.segment_lattice import chances, likely_starts

WINDOW = 200  # sentences weighed at once, so that time grows only with the length of a text
# Log odds set by hand, as the labelled sets have neither paragraphs nor presenters.
TRANSITION, MID_PARAGRAPH, BELOW_HEADING = 4.0, -3.0, -8.0
LONGEST_PARAGRAPH = 15  # sentences; a longer one is a transcript's, and may hold several stories


@dataclass(frozen=True)
class Segmenter:
    analyser: Analyser = analyse
    weights: Floats = field(default_factory=lambda: np.array(segment_weights.DIVISION))
    gate: Floats = field(default_factory=lambda: np.array(segment_weights.GATE))

    def starts(self, parts: Sequence[str], layout: Floats | None = None) -> list[int]:
        """The index of each story's first sentence. `layout` adds to each sentence's log odds."""
        layout = np.zeros(len(parts)) if layout is None else layout
        found, first = [0] if parts else [], 0
        while len(parts) - first > 1:
            window = slice(first, first + WINDOW)
            starts = self._divide(parts[window], layout[window])[1:]
            if window.stop >= len(parts):
                return found + [first + start for start in starts]
            # What lies near the end of a window is left to the next, which sees beyond it.
            settled = [first + start for start in starts if start <= WINDOW * 3 // 4]
            found += settled
            first = max([first + WINDOW // 2, *settled])
        return found

    def split(self, text: str) -> tuple[list[tuple[int, int]], list[int]]:
        """The offsets of a text's sentences, and the index of each story's first."""
        spans = sentences(text)
        parts = [text[start:end] for start, end in spans]
        return spans, self.starts(parts, _layout(text, spans))

    def stories(self, text: str) -> list[tuple[int, int]]:
        """The offsets of each story."""
        spans, starts = self.split(text)
        return [
            (spans[first][0], spans[end - 1][1]) for first, end in pairwise([*starts, len(spans)])
        ]

    def _divide(self, parts: Sequence[str], layout: Floats) -> list[int]:
        passage = Passage.of(parts, self.analyser([Text(text=part) for part in parts]))
        scores = passage.scores(self.weights)
        scores[:-1] += TRANSITION * segment_cues.transitions(parts)[:, None]
        gaps = chances(scores)[0].sum(axis=1)
        starts = likely_starts(gaps)
        if len(starts) == 1 or passage.variety(starts, gaps) @ self.gate < 0:
            return [0]
        scores[:-1] += layout[:, None]
        return likely_starts(chances(scores)[0].sum(axis=1))


def _layout(text: str, spans: list[tuple[int, int]]) -> Floats:
    """A paragraph's odds of starting a story go to its first sentence, or to its heading."""
    firsts = [start for start, _ in spans]
    openings = {0, len(spans), *(bisect_left(firsts, end) for end in paragraph_ends(text))}
    odds = np.zeros(len(spans))
    for first, end in pairwise(sorted(openings)):
        if end - first <= LONGEST_PARAGRAPH:
            odds[first + 1 : end] = MID_PARAGRAPH
        odds[first] = np.log(min(end - first, LONGEST_PARAGRAPH))
    for at in reversed(range(len(spans) - 1)):
        if is_heading(text, *spans[at]) and not is_heading(text, *spans[at + 1]):
            odds[at], odds[at + 1] = odds[at + 1], BELOW_HEADING
    return odds


def pk(gold: Sequence[int], found: Sequence[int], length: int) -> float:
    """How often two sentences half a story apart are wrongly joined or parted. Beeferman 1999."""
    width = max(1, round(length / len(gold) / 2))
    stories = (np.searchsorted(sorted(one), np.arange(length), "right") for one in (gold, found))
    truly, said = (story[width:] != story[:-width] for story in stories)
    return float(np.mean(truly != said)) if length > width else 0.0
