"""Sentence boundaries in English, Korean, Chinese and Russian. Cheap to import."""

import re
from collections.abc import Iterator
from itertools import pairwise

WIDEST_WRAP = 100  # characters; a machine wraps its lines below this
LONGEST_HEADING = 150
FULL, HEADING = 0.8, 0.55  # of the width: most wrapped lines are longer, and a heading is shorter

# These go before a name or a number, so their full stop ends nothing.
_LEADING = frozenset(
    """mr mrs ms messrs dr prof rev fr st mt ft gen lt col maj capt cpl sgt pvt adm cmdr det insp
    supt gov sen sens rep reps pres atty hon vs v cf e.g i.e approx
    г гг ул им св проф акад ген тов пос пер просп обл стр рис см ср напр т.е т.к т.н и.о""".split()
)
# These may close a sentence too, so the word after them decides.
_TRAILING = frozenset(
    """inc corp co ltd bros plc jr sr ave blvd rd dept univ no nos vol fig pp art sec etc al jan feb
    mar apr jun jul aug sep sept oct nov dec ala ariz calif colo conn fla ga kan ky md mich minn
    okla pa tenn tex va vt wis тыс""".split()
)
_OPENERS = frozenset(
    """The A An It He She They We I This That These There But And However In On At As If When
    После По В На Это Он Она Они Но Однако Как При""".split()
)

_CLOSERS = "\"'”’»」』）)\\]"
_STOP = re.compile(
    rf"[。！？]+[{_CLOSERS}]*|(?<=[一-鿿])[!?]+[{_CLOSERS}]*|(?<=[가-힣][다요])\.(?=[가-힣])"
    rf"|(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?=\s)"
)
_WORD_BEFORE = re.compile(r"[\w.]*$")
_WORD_AFTER = re.compile(r"\W{0,12}(\w*)")
_QUOTING = re.compile(r"\s*(?:이?라고|이?라며|이?라는|하고|고|며)\s")  # "…!" 라고 말했다
_ITEM_NUMBER = re.compile(r"\d{1,2}\.")
_STOPPED = re.compile(r"[.…。:：,，;；]\W?$")
_LINE = re.compile(r"[^\n]*\n?")


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it. A heading is a sentence."""
    stops = (stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop))
    found, start = [], 0
    for end in sorted({len(text), *stops, *paragraph_ends(text)}):
        stripped = text[start:end].strip()
        if end < len(text) and _ITEM_NUMBER.fullmatch(stripped):
            continue
        if stripped:
            first = text.index(stripped[0], start)
            found.append((first, first + len(stripped)))
        start = end
    return found


def is_heading(text: str, start: int, end: int) -> bool:
    """Whether a sentence is a short line without a stop, at least as near to what follows it."""
    before, after = text[max(start - 20, 0) : start], text[end : end + 20]
    above = before[len(before.rstrip()) :].count("\n") if before.strip() else len(after)
    below = after[: len(after) - len(after.lstrip())].count("\n")
    is_short = end - start <= LONGEST_HEADING
    return is_short and 0 < below <= above and not _STOPPED.search(text[start:end])


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[0][0] in "。！？":
        return True
    after = _WORD_AFTER.match(text, stop.end())
    before = _WORD_BEFORE.search(text[max(stop.start() - 20, 0) : stop.start()])
    word, following = before[0] if before else "", after[1] if after else ""
    if following[:1].islower() and word[-1:] < "\u3040":
        return False
    if stop[0] != ".":
        return not _QUOTING.match(text, stop.end())
    if word == "г" and text[max(stop.start() - 6, 0) : stop.start() - 1].strip()[-1:].isdecimal():
        return True  # a year, where it would otherwise be a town
    if word.lower() in _LEADING:
        return False
    is_initials = re.fullmatch(r"(?:[A-Za-zА-я]\.)+[A-Za-zА-я]|[A-ZА-Я]", word)
    return following in _OPENERS or not (is_initials or word.lower() in _TRAILING)


def paragraph_ends(text: str) -> Iterator[int]:
    """Every line break, but for those that only wrap a line."""
    lines = [(line[0].rstrip(), line.end()) for line in _LINE.finditer(text)]
    width = _wrap_width([line for line, _ in lines])
    for (line, end), (following, _) in pairwise(lines):
        opening = following.split(maxsplit=1)[0] if following else ""
        is_indented = len(following) - len(following.lstrip()) > len(line) - len(line.lstrip())
        is_full = width and len(line) + len(opening[:15]) >= HEADING * width
        runs_on = opening[:1].islower() and line[-1:] not in ".!?"
        if not (line and following and (runs_on or (is_full and not is_indented))):
            yield end


def _wrap_width(lines: list[str]) -> int:
    """The width to which the lines were wrapped, or 0. A list of headlines is not wrapped."""
    lengths = sorted(map(len, filter(None, lines))) or [0]
    width = lengths[len(lengths) * 19 // 20]  # an address or a table may be wider
    broken = [
        following
        for line, following in pairwise(lines)
        if following and len(line) >= FULL * width and line[-1:].isalnum()
    ]
    runs_on = any(
        line[0].islower() or (line[0] >= "\u3040" and re.search("。|다\\.", line))
        for line in broken
    )
    return width if runs_on and width < WIDEST_WRAP else 0
