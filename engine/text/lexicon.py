"""A corpus's own words. Cheap to import."""

import hashlib
from dataclasses import dataclass

from engine.text.tokens import ANALYSER_VERSION


@dataclass(frozen=True)
class Lexicon:
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # each group gets the term of its first entry
    names: tuple[str, ...] = ()  # never split or stemmed

    @property
    def version(self) -> str:
        """Equal versions give equal tokens."""
        return f"{ANALYSER_VERSION}-{hashlib.sha256(repr(self).encode()).hexdigest()[:8]}"
