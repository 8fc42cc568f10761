"""The analyser: a batch of texts in, their tokens out.

The whole batch is scanned as one array, and Python sees each distinct word only once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.numbering import number
from engine.text import chinese, korean, language, names, scan
from engine.text.characters import HAN, HANGUL, codes_of, compose, fold, kinds, text_of
from engine.text.hints import MUTED, Hints
from engine.text.lexicon import Lexicon
from engine.text.terms import term_of
from engine.text.tokens import WEIGHTLESS, Text, Tokens, has_weight

# [속보], 【独家】, [Video] and (종합2보): they say what kind of item it is, not what it is about.
_TAG = (
    r"\s*(?:[\[【][^\[\]【】]{1,20}[\]】]|\((?:종합|속보|단독|상보|\d보|[组高清]*图)[^()]{0,4}\))"
)
_HEADLINE_TAGS = re.compile(rf"^(?:{_TAG})+(?=.*\w)|(?<=\S)(?:{_TAG}){{1,3}}\s*$")


class Span(NamedTuple):
    start: int
    end: int
    word: str
    term: str


@dataclass(frozen=True)
class _Scan:
    """A batch as parts, each title followed by its text, and its tokens as numbered words."""

    languages: list[str]
    starts: Ints
    ends: Ints
    bounds: Ints  # the first token of each part
    ids: Ints
    words: list[str]
    terms: list[str]

    def write(self, strings: list[str]) -> list[str]:
        lines = np.frombuffer("\n".join(["", *strings, ""]).encode(), np.uint8)
        written = scan.write_out(lines, np.flatnonzero(lines == 0x0A) + 1, self.ids, self.bounds)
        return str(written.data, "utf-8").split("\0")[:-1]


class Analyser:
    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.names = names.Names(())
        self._replacements: dict[str, str] = {}
        if lexicon:
            self._adopt(lexicon)

    def __call__(self, texts: Sequence[Text]) -> list[Tokens]:
        found = self._scan(texts)
        tokens = map(Tokens, found.languages, found.write(found.words), found.write(found.terms))
        return [one if one.language in language.SUPPORTED else self._plain(one) for one in tokens]

    def spans(self, texts: Sequence[Text]) -> list[list[Span]]:
        """The tokens of each title and of each text in turn, with offsets into `compose(part)`."""
        found = self._scan(texts)
        offsets = _offsets([compose(part) for text in texts for part in text[:2]])
        offset_of_token = np.repeat(offsets[:-1], np.diff(found.bounds))
        starts, ends = found.starts - offset_of_token, found.ends - offset_of_token
        spans = [
            Span(start, end, found.words[word], found.terms[word])
            for start, end, word in zip(
                *(a.tolist() for a in (starts, ends, found.ids)), strict=True
            )
        ]
        return [spans[a:b] for a, b in zip(found.bounds, found.bounds[1:], strict=False)]

    def _adopt(self, lexicon: Lexicon) -> None:
        def terms(entries: Sequence[str]) -> list[list[str]]:
            parts = self.spans([Text(text=entry) for entry in entries])[1::2]
            return [[span.term for span in part] for part in parts]

        entries = [*lexicon.stop_words, *(entry for group in lexicon.synonyms for entry in group)]
        split = [entry for entry, found in zip(entries, terms(entries), strict=True) if found[1:]]
        self.names = names.Names([*lexicon.names, *split])
        term = {e: found[0] for e, found in zip(entries, terms(entries), strict=True) if found}
        replacements: dict[str, str] = {}
        for group in lexicon.synonyms:
            members = [term[entry] for entry in group if entry in term]
            meeting = {replacements.get(member, member) for member in members}
            shared = [old for old, new in replacements.items() if new in meeting]
            replacements |= dict.fromkeys([*members, *shared], members[0])
        stopped = {replacements.get(term[e], term[e]) for e in lexicon.stop_words if e in term}
        self._replacements = {
            old: WEIGHTLESS + new if new in stopped and has_weight(new) else new
            for old, new in ({term: term for term in stopped} | replacements).items()
        }

    def _scan(self, texts: Sequence[Text]) -> _Scan:
        parts = [compose(part) for text in texts for part in text[:2]]
        offsets = _offsets(parts)
        codes = codes_of("\0".join([*parts, ""]))
        scripts = scan.count_kinds(codes, kinds(), offsets[::2].copy())
        languages = [
            text.language or language.by_script(counts)
            for text, counts in zip(texts, scripts.tolist(), strict=True)
        ]
        hints = self._hints(parts, offsets, scripts, languages)

        starts, ends = scan.find_words(codes, kinds(), hints.at)
        ids, firsts = number(scan.hash_words(codes, hints.at, starts, ends))
        lines = text_of(scan.cut_out(codes, starts[firsts], ends[firsts]))
        words, folded = lines.split("\n")[:-1], fold(lines).replace(" ", "_").split("\n")[:-1]
        readings = [hints.readings[hint] for hint in hints.at[starts[firsts]].tolist()]
        terms = list(map(term_of, words, folded, readings))
        if self._replacements:
            terms = list(map(self._replacements.get, terms, terms))

        bounds = np.searchsorted(starts, offsets.astype(starts.dtype))
        found = _Scan(languages, starts, ends, bounds, ids, words, terms)
        _settle_languages(texts, found)
        return found

    def _hints(self, parts: list[str], offsets: Ints, scripts: Ints, languages: list[str]) -> Hints:
        def parts_of(chosen: Ints) -> dict[int, str]:
            indexes = np.flatnonzero(np.repeat(chosen, 2)).tolist()
            return {int(offsets[index]): parts[index] for index in indexes if parts[index]}

        hints = Hints(offsets[-1] + 1)
        is_korean = np.array([code == "ko" for code in languages], bool)
        if with_hangul := parts_of(scripts[:, HANGUL]):
            korean.split(with_hangul, hints)
        if with_han := parts_of(scripts[:, HAN] * ~is_korean):
            chinese.split(with_han, hints)
        korean.read_hanja(parts_of(scripts[:, HAN] * is_korean), hints)
        for offset, title in zip(offsets[::2].tolist(), parts[::2], strict=False):
            if "[" in title or "【" in title or "(" in title:
                for tags in _HEADLINE_TAGS.finditer(title[:1000]):
                    hints.mute(offset + tags.start(), offset + tags.end())
                    for word in re.finditer(r"\w+", tags[0]):
                        hints.at[offset + tags.start() + word.start()] = MUTED
        for name in self.names.find("\0".join(parts)):
            hints.keep_whole(*name.span(), names.term_of(name[0]))
        return hints

    def _plain(self, tokens: Tokens) -> Tokens:
        """Other languages get their words folded, but neither stemmed nor stopped."""
        parts = [
            [
                self._replacements.get(word, word)
                for word in fold(part.replace(" ", "\n")).replace(" ", "_").split("\n")
            ]
            for part in tokens.words.split("\n")
        ]
        return tokens._replace(terms="\n".join(map(" ".join, parts)))


def _offsets(parts: list[str]) -> Ints:
    return np.cumsum([0, *(len(part) + 1 for part in parts)])


def _settle_languages(texts: Sequence[Text], found: _Scan) -> None:
    """Ask py3langid about the few texts whose words speak against their script's usual language."""
    open_rows = [
        row
        for row, (text, code) in enumerate(zip(texts, found.languages, strict=True))
        if not text.language and code in ("en", "ru", language.UNKNOWN)
    ]
    if not open_rows:
        return
    signs = np.fromiter(map(language.foreignness, found.words), np.int8).take(found.ids)
    firsts, counts = found.bounds[:-1:2], np.diff(found.bounds[::2])
    doubts = np.add.reduceat(np.append(signs, np.int8(0)), firsts, dtype=np.int32) * counts > 0
    for row in open_rows:
        if doubts[row] or found.languages[row] == language.UNKNOWN:
            opening = f"{texts[row].title} {texts[row].text}"
            found.languages[row] = language.identify(opening, found.languages[row])


@lru_cache(maxsize=32)
def analyser_for(lexicon: Lexicon) -> Analyser:
    return Analyser(lexicon)


analyse = Analyser()
