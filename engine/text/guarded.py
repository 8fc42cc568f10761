"""Analysis that one bad text cannot stop. A text that fails gets the cause instead of tokens."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context

from engine.speech import gettext_noop
from engine.text.analysis import analyser_for
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text, Tokens

CRASH = gettext_noop("the analyser crashed")
MACHINES_FAULT = (MemoryError, ImportError, OSError)


def analyse(lexicon: Lexicon, texts: Sequence[Text]) -> Sequence[Tokens | str]:
    analyser = analyser_for(lexicon)
    try:
        return analyser(texts)
    except MACHINES_FAULT:
        raise
    except Exception as error:
        if len(texts) == 1:
            return [ascii(error)[:200]]
    half = len(texts) // 2
    return [*analyse(lexicon, texts[:half]), *analyse(lexicon, texts[half:])]


def analyse_apart(lexicon: Lexicon, texts: Sequence[Text]) -> Sequence[Tokens | str]:
    """One by one in another process, for when native code may take that process down."""
    found: list[Tokens | str] = []
    suspect = None
    while len(found) < len(texts):
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            apart.submit(analyse, lexicon, [Text()]).result()  # if this fails, no text is to blame
            try:
                for text in texts[len(found) :]:
                    found += apart.submit(analyse, lexicon, [text]).result()
            except BrokenExecutor:
                if suspect == len(found):  # once may have been a `kill`
                    found.append(CRASH)
                else:
                    suspect = len(found)
    return found
