"""Lines on printed pages to paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from catalog.intake.documents.details import SENTENCE_END
from catalog.intake.documents.joining import BULLET, FIRST_WORD, join

MARGIN_LINES = 2  # of a running head or foot
REPEATS = 3  # pages on which a head must stand; a chapter's head is not on them all
GAP = 1.25  # of the usual step from line to line; a longer one sets something apart
SAME_SIZE = 1.2  # fonts of one size differ by this much in height

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:page|p\.|стр\.?|страница|第)? ?(?:\d{1,4}|[ivx]{1,5}) ?(?:页|頁|쪽|페이지)?"
    r"(?: ?(?:/|of|из|[,，]? ?共) ?\d{1,4} ?[页頁]?)?[-–—)\] ]*",
    re.IGNORECASE,
)
# What a browser prints above and below a page, even when there is only one.
_PRINTED = re.compile(
    r"[\d./ -]{6,14},? (오전 |오후 )?\d\d?:\d\d.*|(https?|file|about):\S+ \d+/\d+"
)


class Line(NamedTuple):
    """In points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def _usual_step(pages: list[list[Line]]) -> float:
    """From line to line inside a paragraph, in line heights."""
    pairs = (pair for page in pages for pair in pairwise(page))
    steps = sorted(step for a, b in pairs if (step := (a.bottom - b.bottom) / b.height) > 0.7)
    return min(steps[len(steps) // 4], 2.2) if steps else 1  # 2.2 is double spacing


def _margins(page: list[Line], step: float) -> list[Line]:
    """The lines at the top and at the bottom that a gap sets apart from the rest."""
    levels, apart = sorted({round(line.bottom) for line in page}), set()
    gap = GAP * step * median(line.height for line in page) if page else 0
    for inwards in (levels, levels[::-1]):
        for count, (outer, inner) in enumerate(pairwise(inwards[: MARGIN_LINES + 1]), 1):
            if abs(outer - inner) > gap:
                apart.update(inwards[:count])
                break
    return [line for line in page if round(line.bottom) in apart or len(levels) == 1]


def _pattern(line: Line) -> tuple[str, int, int]:
    """A head's numbers change from page to page. Sentences with other numbers are other ones."""
    text = line.text if SENTENCE_END.search(line.text) else re.sub(r"\d+", "0", line.text)
    return text.strip(), round(line.bottom / 4), round(line.height)


def _bodies(pages: list[list[Line]], step: float) -> list[list[Line]]:
    margins = [_margins(page, step) for page in pages]
    seen = Counter(pattern for lines in margins for pattern in set(map(_pattern, lines)))
    needed = max(2, min(REPEATS, len(pages)))
    heights = [line.height for page in pages for line in page]
    usual = median(heights or [0])
    tallest = SAME_SIZE * usual  # “Chapter 2” repeats too, but larger

    def is_furniture(line: Line) -> bool:
        repeats = seen[_pattern(line)] >= needed and line.height <= tallest
        is_printed = SAME_SIZE * line.height < usual and _PRINTED.fullmatch(line.text.strip())
        return repeats or bool(is_printed or _PAGE_NUMBER.fullmatch(line.text))

    bodies = [
        [line for line in page if line not in margin or not is_furniture(line)]
        for page, margin in zip(pages, margins, strict=True)
    ]
    return bodies if any(bodies) else pages


def _room(page: list[Line]) -> list[float]:
    """How far each line stops short of the right edge of its column."""
    edges: dict[int, list[float]] = {}
    for line in page:
        edges.setdefault(round(line.left / 30), []).append(line.right)
    columns = {
        at: sorted(right for near in (at - 1, at, at + 1) for right in edges.get(near, ()))
        for at in edges
    }
    rights = {at: column[int(0.9 * len(column))] for at, column in columns.items()}
    return [rights[round(line.left / 30)] - line.right for line in page]


def _continues(line: Line, room: float, following: Line, step: float, is_turned: bool) -> bool:
    heights = sorted([line.height, following.height])
    is_finished = bool(SENTENCE_END.search(line.text))
    runs_on = following.text.lstrip()[0].islower() and not is_finished
    drop = line.bottom - following.bottom
    is_turned |= drop < 0  # to another column
    if BULLET.match(following.text) or (heights[1] > SAME_SIZE * heights[0] and not runs_on):
        return False
    if not is_turned and drop > GAP * step * heights[1]:
        return False
    is_indented = not is_turned and following.left - line.left > 0.7 * line.height
    if is_indented and is_finished:
        return False
    word = FIRST_WORD.search(following.text)
    letter = (following.right - following.left) / len(following.text)
    is_long = line.right - line.left > 8 * line.height
    return is_long and room < letter * (len(word[0] if word else "") + (12 if runs_on else 3))


def text_of(pages: list[list[Line]]) -> str:
    step = _usual_step(pages)
    placed = [
        (line, room, number)
        for number, page in enumerate(_bodies(pages, step))
        for line, room in zip(page, _room(page), strict=True)
    ]
    paragraphs = [[line.text] for line, _, _ in placed[:1]]
    breaks = []
    for (line, room, page), (following, _, next_page) in pairwise(placed):
        if _continues(line, room, following, step, page != next_page):
            paragraphs[-1].append(following.text)
        else:
            paragraphs.append([following.text])
            is_close = 0 <= line.bottom - following.bottom <= GAP * step * line.height
            breaks.append("\n" if is_close else "\n\n")
    return "".join(text + end for text, end in zip(join(paragraphs), [*breaks, ""], strict=False))
