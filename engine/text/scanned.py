"""A batch of texts, scanned as one array so that Python sees each distinct word only once."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from engine.arrays import Bools, Ints
from engine.numbering import number
from engine.text import chinese, korean, language, names, scan
from engine.text.characters import HAN, HANGUL, Codes, codes_of, compose, fold, kinds, text_of
from engine.text.hints import Hints
from engine.text.terms import terms_of
from engine.text.tokens import Text


class Scanned:
    """The batch is a run of parts: each title, then its text. Token i is `words[ids[i]]`."""

    def __init__(self, texts: Sequence[Text], whole: names.Names) -> None:
        self.parts = list(map(compose, chain.from_iterable(text[:2] for text in texts)))
        self.offsets = np.append(0, np.cumsum(np.fromiter(map(len, self.parts), np.int64) + 1))
        joined = "\0".join([*self.parts, ""])
        codes = codes_of(joined)
        is_ascii = np.array([text.title.isascii() and text.text.isascii() for text in texts], bool)
        scripts = scan.count_kinds(codes, kinds(), self.offsets[::2].copy(), ~is_ascii)
        self.languages = [
            text.language or ("en" if plain else language.by_script(scripts[row].tolist()))
            for row, (text, plain) in enumerate(zip(texts, is_ascii.tolist(), strict=True))
        ]
        hints = self._split(codes, scripts)
        for name in whole.find(joined):
            hints.keep_whole(*name.span(), names.term_of(name[0]))

        starts, ends, hashes = (np.empty(len(codes), kind) for kind in ("i4", "i4", "u8"))
        count = scan.find_words(codes, kinds(), hints.at, starts, ends, hashes)
        self.starts, self.ends = starts[:count], ends[:count]
        self.bounds = np.searchsorted(self.starts, self.offsets.astype(np.int32))  # of the parts
        self.ids, firsts = number(hashes[:count])
        lines = text_of(scan.cut_out(codes, starts[firsts], ends[firsts]))
        self.words, folded = lines.split("\n")[:-1], fold(lines).replace(" ", "_").split("\n")[:-1]
        readings = list(map(hints.readings.__getitem__, hints.at[starts[firsts]].tolist()))
        self.terms = terms_of(self.words, folded, readings)

        self._settle_languages(np.array([not text.language for text in texts], bool))
        is_foreign = ~self._is_in(*language.SUPPORTED)
        if is_foreign.any():  # plain words: folded, but neither stemmed nor stopped
            self.ids[self._of_tokens(is_foreign)] += len(self.words)
            self.words, self.terms = self.words * 2, self.terms + folded

    def write(self, strings: list[str]) -> list[str]:
        """For each document, its tokens' entries in `words` or in `terms`, as `Tokens` has them."""
        lines = np.frombuffer("\n".join(["", *strings, " " * scan.BLOCK]).encode(), np.uint8)
        output, ends = scan.write_out(
            lines, np.flatnonzero(lines == 0x0A) + 1, self.ids, self.bounds
        )
        data = output.data
        return [str(data[start : end - 1], "utf-8") for start, end in pairwise(ends.tolist())]

    def _is_in(self, *codes: str) -> Bools:
        return np.array([code in codes for code in self.languages], bool)

    def _of_tokens(self, of_documents: Bools) -> Bools:
        return np.repeat(of_documents, np.diff(self.bounds[::2]))

    def _split(self, codes: Codes, scripts: Ints) -> Hints:
        def parts_of(chosen: Ints) -> dict[int, str]:
            indexes = np.flatnonzero(np.repeat(chosen, 2)).tolist()
            return {offsets[at]: self.parts[at] for at in indexes if self.parts[at]}

        offsets, is_korean = self.offsets.tolist(), self._is_in("ko")
        hints = Hints(len(codes))
        if with_hangul := parts_of(scripts[:, HANGUL]):
            korean.split(with_hangul, hints)
        if (with_han := (scripts[:, HAN] > 0) & ~is_korean).any():
            chinese.split(codes, np.repeat(with_han, np.diff(self.offsets[::2])), hints)
        korean.read_hanja(parts_of(scripts[:, HAN] * is_korean), hints)
        for offset, title in zip(offsets[::2], self.parts[::2], strict=False):
            if "[" in title or "【" in title or "(" in title:
                hints.mute_tags(offset, title)
        return hints

    def _settle_languages(self, is_undeclared: Bools) -> None:
        """Ask py3langid about the few texts whose words speak against their script's language."""
        is_doubtful = is_undeclared & self._is_in(language.UNKNOWN)
        is_open = is_undeclared & self._is_in("en", "ru") & (np.diff(self.bounds[::2]) > 0)
        if is_open.any():
            ids = self.ids if is_open.all() else self.ids[self._of_tokens(is_open)]
            lengths = np.diff(self.bounds[::2])[is_open]
            signs = language.foreignness(self.words).take(ids)
            is_doubtful[is_open] = (
                np.add.reduceat(signs, lengths.cumsum() - lengths, dtype="i4") > 0
            )
        for row in np.flatnonzero(is_doubtful).tolist():
            text = " ".join(self.parts[2 * row : 2 * row + 2])
            self.languages[row] = language.identify(text, self.languages[row])
