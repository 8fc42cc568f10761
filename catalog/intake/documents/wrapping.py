"""Which lines of plain text were broken only because they were full."""

import re
from itertools import pairwise

from catalog.intake.documents.details import SENTENCE_END
from catalog.intake.documents.joining import BULLET, FIRST_WORD, HANZI, join

MARGINS = range(28, 161)  # columns at which text is wrapped
SLACK = 0.9  # of the margin, since people and proportional fonts wrap unevenly

_WIDE = re.compile(f"[{HANZI}가-힣]")
_TABLE_ROW = re.compile(r"\S\t|\S {3,}\S|^\s*[|│>]|\s\|\s|^[-=_*+─ ]{3,}$")


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))


def _indent(line: str) -> int:
    return _width(line.expandtabs()) - _width(line.expandtabs().lstrip())


def _is_full(line: str, following: str, margin: int) -> bool:
    word = FIRST_WORD.search(following)
    if not word or not line.strip() or BULLET.match(following):
        return False
    if _TABLE_ROW.search(line) or _TABLE_ROW.search(following):
        return False
    if _indent(following) > _indent(line) + 1 and not BULLET.match(line):
        return False
    width = _width(line.rstrip())
    runs_on = word[0][0].islower() and not SENTENCE_END.search(line)
    needed = margin * (0.6 if runs_on else SLACK)
    return width + 1 + _width(word[0]) > needed and width < MARGINS.stop


def _full_lines(lines: list[str]) -> list[bool]:
    """None, unless most of them stop in mid-sentence: lists and short paragraphs do not."""
    widths = sorted(_width(line.rstrip()) for line in lines if line.strip())
    margin = widths[int(0.9 * len(widths))] if widths else 0
    full = [margin in MARGINS and _is_full(a, b, margin) for a, b in pairwise(lines)]
    ends = [pair for pair, is_full in zip(pairwise(lines), full, strict=True) if is_full]
    unfinished = [b for a, b in ends if not SENTENCE_END.search(a)]
    has_sentences = any(map(SENTENCE_END.search, lines))
    is_prose = has_sentences or any(line.lstrip()[0].islower() for line in unfinished)
    return full if is_prose and 2 * len(unfinished) >= len(ends) else [False] * len(full)


def unwrap(text: str) -> str:
    """A line for each paragraph, list item and table row. Blank lines stay, one at a time."""
    lines = text.strip("\r\n").splitlines() or [""]
    groups: list[list[str]] = []
    for line, continues in zip(lines, [False, *_full_lines(lines)], strict=True):
        if continues:
            groups[-1].append(line)
        else:
            groups.append([line])
    return re.sub(r"\n{3,}", "\n\n", "\n".join(join(groups))).strip()
