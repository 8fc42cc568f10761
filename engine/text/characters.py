"""Which script a character belongs to, and which spellings count as the same."""

import unicodedata
from functools import cache, partial

import numpy as np
import opencc
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

# Kinds from MARK to LETTER make words that end at a space; the rest need a word splitter.
SEPARATOR, MARK, DIGIT, LATIN, CYRILLIC, LETTER, HAN, HANGUL, KANA = range(9)
KIND_COUNT = 9

_BLOCKS = {
    LATIN: [(0x41, 0x24F), (0x1E00, 0x1EFF), (0xFB00, 0xFB06), (0xFF21, 0xFF5A)],
    CYRILLIC: [(0x400, 0x52F)],
    HAN: [(0x3005, 0x3007), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF)],
    HANGUL: [(0xAC00, 0xD7A3)],
    KANA: [(0x3040, 0x30FF), (0xFF66, 0xFF9F)],
    SEPARATOR: [(0x3130, 0x318F)],  # lone jamo: Korean papers use ㆍ as a middle dot
}
_INVISIBLE = "\u00ad\u200c\u200d\u2060"  # soft hyphen and joiners, which sit inside words
_SPELLINGS = {"ё": "е", "’": "'", "\u0301": ""} | dict.fromkeys(_INVISIBLE, "")
_PLANES = 0x40000  # no letter lies beyond the first four planes


def codes_of(text: str) -> Codes:
    return np.array([text]).view(np.uint32)[: len(text)]


def text_of(codes: Codes) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


@cache
def kinds() -> NDArray[np.uint8]:
    """The kind of every code point."""
    characters = np.arange(_PLANES, dtype=np.uint32).view("U1")
    table = np.zeros(0x110000, np.uint8)
    table[:_PLANES] = LETTER * np.strings.isalpha(characters)
    for kind, blocks in _BLOCKS.items():
        for first, last in blocks:
            block = table[first : last + 1]
            block[block == LETTER] = kind
    table[:_PLANES][np.strings.isdecimal(characters)] = DIGIT
    table[[code for code in range(0x2000) if unicodedata.category(chr(code))[0] == "M"]] = MARK
    table[codes_of(_INVISIBLE)] = MARK
    return table


@cache
def simplified() -> Codes:
    """OpenCC character by character, which keeps offsets and costs one look-up."""
    table = np.arange(0x110000, dtype=np.uint32)
    han = range(0x3400, 0xA000)
    converted = opencc.OpenCC("t2s").convert("\n".join(map(chr, han))).split("\n")
    table[han.start : han.stop] = [ord(character[0]) for character in converted]
    return table


def simplify(text: str) -> str:
    """The text with traditional Chinese characters simplified; its length stays."""
    return text if text.isascii() else text_of(simplified().take(codes_of(text)))


def fold(words: str) -> str:
    """One spelling for all the ways to write a word."""
    if words.isascii():
        return words.lower()
    # Line by line, as most lines then pass the quick check that they are normal already.
    lines = map(partial(unicodedata.normalize, "NFKC"), words.split("\n"))
    folded = simplify("\n".join(lines).casefold())
    for written, plain in _SPELLINGS.items():
        folded = folded.replace(written, plain)
    return folded


def compose(text: str) -> str:
    """The form of a text that token offsets refer to. It looks the same as the text."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)
