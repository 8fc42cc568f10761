"""What word splitters, headline tags and a corpus's names tell the scanner."""

import numpy as np

from engine.text.tokens import WEIGHTLESS

GLUE = -1  # this character continues the word before it, whatever it is
PLAIN = 1  # a word starts here, and its term follows from its spelling
MUTED = 2  # the same, but it carries no weight


class Hints:
    """One number for each character: 0, GLUE, or the index of the reading of a word that starts there.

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

    def mute(self, start: int, end: int) -> None:
        """Take the weight from the words in a range, and leave them split as they are."""
        span = self.at[start:end]
        span[span > 0] = MUTED
