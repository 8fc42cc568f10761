"""What word splitters, headline tags and a corpus's names tell the scanner."""

import re

import numpy as np

from engine.text.tokens import WEIGHTLESS

GLUE = -1  # this character continues the word before it, whatever it is
PLAIN = 1  # a word starts here, and its term follows from its spelling
MUTED = 2  # the same, but it carries no weight

# [속보], 【独家】, [Video] and (종합2보): they say what kind of item it is, not what it is about.
_TAG = (
    r"\s*(?:[\[【][^\[\]【】]{1,20}[\]】]|\((?:종합|속보|단독|상보|\d보|[组高清]*图)[^()]{0,4}\))"
)
_HEADLINE_TAGS = re.compile(rf"^(?:{_TAG})+(?=.*\w)|(?<=\S)(?:{_TAG}){{1,3}}\s*$")


class Hints:
    """For each character: 0, GLUE, or the index of the reading of a word that starts there.

    A reading is the word's term where its spelling alone would not give it.
    """

    def __init__(self, length: int) -> None:
        self.at = np.zeros(length, np.int32)
        self.readings = ["", "", WEIGHTLESS]
        self._indexes = {"": PLAIN, WEIGHTLESS: MUTED}

    def index(self, reading: str) -> int:
        if reading not in self._indexes:
            self._indexes[reading] = len(self.readings)
            self.readings.append(reading)
        return self._indexes[reading]

    def keep_whole(self, start: int, end: int, reading: str) -> None:
        self.at[start] = self.index(reading)
        self.at[start + 1 : end] = GLUE
        self.at[end] = self.at[end] or PLAIN

    def mute_tags(self, offset: int, title: str) -> None:
        """Take the weight from the words of a headline's tags, and leave them split as they are."""
        for tags in _HEADLINE_TAGS.finditer(title[:1000]):
            span = self.at[offset + tags.start() : offset + tags.end()]
            span[span > 0] = MUTED
            span[[word.start() for word in re.finditer(r"\w+", tags[0])]] = MUTED
