"""The analyser: a batch of texts in, their tokens out, under a corpus's own words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from engine.crew import Crew
from engine.text import names
from engine.text.lexicon import Lexicon
from engine.text.scanned import Scanned
from engine.text.tokens import WEIGHTLESS, Text, Tokens, has_weight

AT_ONCE = 10_000_000  # characters, to bound memory; smaller slices stem the same words too often


class Span(NamedTuple):
    start: int
    end: int
    word: str
    term: str


class Analyser:
    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.names = names.Names(())
        self._replacements: dict[str, str] = {}
        if lexicon:
            self._adopt(lexicon)

    def __call__(self, texts: Sequence[Text]) -> list[Tokens]:
        slices = _slices(texts)
        if len(slices) < 2:
            return self._tokens(texts)
        return list(chain.from_iterable(Crew().map(self._tokens, slices)))

    def _tokens(self, texts: Sequence[Text]) -> list[Tokens]:
        found = self._scan(texts)
        return list(
            map(Tokens, found.languages, found.write(found.words), found.write(found.terms))
        )

    def spans(self, texts: Sequence[Text]) -> list[list[Span]]:
        """The tokens of each title and of each text in turn, with offsets into `compose(part)`."""
        found = self._scan(texts)
        offsets = np.repeat(found.offsets[:-1], np.diff(found.bounds))
        ids = found.ids.tolist()
        spans = list(
            map(
                Span,
                (found.starts - offsets).tolist(),
                (found.ends - offsets).tolist(),
                map(found.words.__getitem__, ids),
                map(found.terms.__getitem__, ids),
            )
        )
        return [spans[first:end] for first, end in pairwise(found.bounds)]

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

    def _scan(self, texts: Sequence[Text]) -> Scanned:
        found = Scanned(texts, self.names)
        if self._replacements:
            found.terms = list(map(self._replacements.get, found.terms, found.terms))
        return found


def _slices(texts: Sequence[Text]) -> list[Sequence[Text]]:
    """Of about equal length."""
    ends = np.cumsum([0, *(len(text.title) + len(text.text) for text in texts)])
    shares = np.linspace(0, ends[-1], ends[-1] // AT_ONCE + 2)[1:-1]
    cuts = sorted({0, *np.searchsorted(ends, shares).tolist(), len(texts)})
    return [texts[first:end] for first, end in pairwise(cuts)]


@lru_cache(maxsize=32)
def analyser_for(lexicon: Lexicon) -> Analyser:
    return Analyser(lexicon)


analyse = Analyser()
