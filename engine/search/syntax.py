"""The query language, from text to a tree. docs/search.md describes it. Cheap to import."""

import calendar
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from engine.speech import gettext

LONGEST_QUERY = 10_000  # characters
DEEPEST_QUERY = 30  # brackets and NOTs inside each other
FARTHEST, MOST_PAIRS = 100, 400  # of NEAR, whose cost is their product
NEAR_DISTANCE = 5  # words that may lie between the two sides of a bare NEAR


class QueryError(ValueError):
    """What is wrong with a query, and how to mend it."""


@dataclass(frozen=True)
class Words:
    """A word or a phrase, to be found in a field."""

    text: str
    field: str = "text"
    is_prefix: bool = False
    is_quoted: bool = False
    is_added: bool = False  # by expansion, so that it counts for less


@dataclass(frozen=True)
class Near:
    left: Words
    right: Words
    distance: int


@dataclass(frozen=True)
class Period:
    first: date
    last: date


@dataclass(frozen=True)
class All:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Some:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    part: "Node"


Node = Words | Near | Period | All | Some | Not

# Full-width signs as ASCII. Not the quotation mark, which may stand inside a pair of narrow ones.
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1) if chr(code) != '"'}
_PHRASE = r'"[^"]*"|＂[^＂]*＂|[“„][^“”„]*[“”]|«[^«»]*»|「[^「」]*」|『[^『』]*』'
# Pasted text brings zero-width spaces and direction marks, which count as spaces.
_IN_WORD = r'[^\s\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff()"]'
_IN_TEXT = rf"(?!{_PHRASE}){_IN_WORD}"  # Chinese puts no space before a quotation mark
_TOKEN = re.compile(
    rf"""(?P<phrase>{_PHRASE})
    |(?P<field>(?i:title|source|language|category|date)):
    |(?P<open>\()|(?P<close>\))
    |(?P<operator>AND|OR|NOT|NEAR(?:/[0-9]{{1,9}})?)(?!{_IN_TEXT})
    |(?P<word>(?i:(?<=source:)|(?<=category:)){_IN_WORD}+|(?:{_IN_TEXT})+)|(?P<stray>")""",
    re.VERBOSE,
)
_PAUSE = re.compile(r"[、；。？！]|(?<!\d)，|，(?!\d)")  # nor any after these
_STAR = re.compile(r"(?<![*＊])[*＊]+[,;.]?$")


def check_length(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise QueryError(gettext("The query is longer than %s characters.") % f"{LONGEST_QUERY:,}")


def parse(text: str, names: Iterable[tuple[int, int]] = ()) -> Node:
    """`names` are the spans of names in the text; each counts as one word, spaces and all."""
    check_length(text)
    for start, end in names:
        text = text[:start] + re.sub(r"\s", "\0", text[start:end]) + text[end:]
    parser = _Parser(list(_tokens(text)))
    if not parser.tokens:
        return All(())
    node = parser.some("text", 0)
    if parser.tokens:
        raise QueryError(gettext("A closing bracket has no opening one."))
    return node


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """Words and phrases stay as they are written."""
    for token in _TOKEN.finditer(text.translate(_NARROW)):
        kind = str(token.lastgroup)
        value = text[slice(*token.span())] if kind in ("word", "phrase") else token[kind]
        yield kind, value.replace("\0", " ")


class _Parser:
    """Recursive descent: NEAR binds tightest, then NOT, AND and OR."""

    def __init__(self, tokens: list[tuple[str, str]]) -> None:
        self.tokens = tokens[::-1]

    def _take(self, wanted: Callable[[str, str], bool]) -> str | None:
        return self.tokens.pop()[1] if self.tokens and wanted(*self.tokens[-1]) else None

    def _operator(self, name: str) -> str | None:
        return self._take(lambda kind, text: kind == "operator" and text.startswith(name))

    def some(self, field: str, depth: int) -> Node:
        parts = [self._all(field, depth)]
        while self._operator("OR"):
            parts.append(self._all(field, depth))
        return Some(tuple(parts)) if parts[1:] else parts[0]

    def _all(self, field: str, depth: int) -> Node:
        parts = [self._near(field, depth)]
        while (
            self.tokens and self.tokens[-1] != ("operator", "OR") and self.tokens[-1][0] != "close"
        ):
            self._operator("AND")
            parts.append(self._near(field, depth))
        return All(tuple(parts)) if parts[1:] else parts[0]

    def _near(self, field: str, depth: int) -> Node:
        if depth > DEEPEST_QUERY:
            raise QueryError(
                gettext("The query is nested more than %s levels deep.") % DEEPEST_QUERY
            )
        if self._operator("NOT"):
            return Not(self._near(field, depth + 1))
        left = self._operand(field, depth)
        while operator := self._operator("NEAR"):
            distance = int(operator.partition("/")[2] or NEAR_DISTANCE)
            left = _near(left, self._operand(field, depth), distance)
        return left

    def _operand(self, field: str, depth: int) -> Node:
        while name := self._take(lambda kind, _: kind == "field"):
            field = name.lower()
        kind, text = self.tokens.pop() if self.tokens else ("end", "")
        if kind == "open":
            node = self.some(field, depth + 1)
            if not self._take(lambda kind, _: kind == "close"):
                raise QueryError(gettext("A bracket is not closed."))
            return node
        if kind == "stray":
            raise QueryError(gettext("A quotation mark is not closed."))
        if kind not in ("word", "phrase"):
            raise QueryError(
                gettext("A word is missing before %s.") % text
                if text
                else gettext("A word is missing at the end.")
            )
        if field == "date":
            return _period((text[1:-1] if kind == "phrase" else text).translate(_NARROW))
        if kind == "phrase":
            return Words(text[1:-1], field, is_quoted=True)
        if field in ("text", "title"):
            text, *rest = list(filter(None, _PAUSE.split(text))) or [text]
            self.tokens += [("word", word) for word in reversed(rest)]
        word, stars = _STAR.subn("", text)
        return Words(word, field, is_prefix=bool(stars))


def _near(left: Node, right: Node, distance: int) -> Node:
    """(a OR b) NEAR c is a NEAR c OR b NEAR c."""
    pairs = [(a, b) for a in _choices(left) for b in _choices(right)]
    if len(pairs) > MOST_PAIRS or distance > FARTHEST:
        raise QueryError(
            gettext("NEAR reaches %(words)s words at most, for up to %(pairs)s pairs.")
            % {"words": FARTHEST, "pairs": MOST_PAIRS}
        )
    return Some(tuple(Near(a, b, distance) for a, b in pairs))


def _choices(node: Node) -> list[Words]:
    if isinstance(node, Some):
        return [choice for part in node.parts for choice in _choices(part)]
    if isinstance(node, Words) and not node.is_prefix and node.field in ("text", "title"):
        return [node]
    raise QueryError(
        gettext("Each side of NEAR must be a word, a phrase, or several of them with OR.")
    )


def _period(text: str) -> Period:
    first, dots, last = text.partition("..")
    last = last if dots else first
    return Period(_days(first)[0] if first else date.min, _days(last)[1] if last else date.max)


def _days(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    try:
        match [int(part) for part in text.split("-")]:
            case [year]:
                return date(year, 1, 1), date(year, 12, 31)
            case [year, month]:
                return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])
            case [year, month, day]:
                return date(year, month, day), date(year, month, day)
    except (ValueError, OverflowError):
        pass
    raise QueryError(
        gettext("%r is no date: write 2026, 2026-03, 2026-03-04 or 2026-01..2026-03.") % text
    )
