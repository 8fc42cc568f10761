"""Korean: MeCab's morphemes, of which nouns, roots, verbs and adjectives carry weight."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import count

import mecab_ko
import numpy as np

from engine.text.hints import Hints
from engine.text.tokens import BOUND, PART, WEIGHTLESS

# Tags of mecab-ko-dic.
NOUNS = {"NNG", "NNP", "XR", "NR", "UNKNOWN", "UNA", "NA"}
PREDICATES = {"VV", "VA"}
ATTACHED = ("J", "E", "XS", "VCP")
LIGHT_PREDICATES = set("하 되 있 없 않 같 대하 위하 통하 따르 이 그렇 보 오 가 들 나".split())

# The characters by which headlines abbreviate countries, institutions and politicians.
HEADLINE_HANJA = dict(
    pair.split(":")
    for pair in """美:미국 中:중국 日:일본 北:북한 韓:한국 南:남한 英:영국 獨:독일 佛:프랑스
    露:러시아 伊:이탈리아 印:인도 濠:호주 與:여당 野:야당 靑:청와대 檢:검찰 警:경찰 軍:군 核:핵
    尹:윤 李:이 文:문 朴:박 金:김""".split()
)
_HANGUL = re.compile("[가-힣]+")
_HANJA_RUN = re.compile(r"[\u3400-\u9fff]+")
_BREAKS_TO_SPACES = bytes.maketrans(b"\n\0", b"  ")
_PASSAGE = re.compile(r".{1,10000}(?: |$)|.{10000}")  # MeCab gives up on very long input


@cache
def _tagger() -> mecab_ko.Tagger:
    """Prints a line for each morpheme: its text with the spaces before it, then its features."""
    return mecab_ko.Tagger(r'-O "" -F "%M\\t%H\\n" -U "%M\\t%H\\n" -E ""')


def _reading(written: str, features: str) -> str:
    word = written.lstrip()
    if not _HANGUL.fullmatch(word):
        return ""
    tag, expression = features.partition(",")[0].partition("+")[0], features.rpartition(",")[2]
    if tag in NOUNS:
        parts = (
            [part.partition("/")[0] for part in expression.split("+")] if expression != "*" else []
        )
        return PART.join(parts) if "".join(parts) == word else ""
    if tag in PREDICATES:
        stem = word if expression == "*" else expression.partition("/")[0]
        return f"{WEIGHTLESS if stem in LIGHT_PREDICATES else ''}{stem}다"
    return BOUND + word if tag.startswith(ATTACHED) and word == written else WEIGHTLESS


def split(texts: Mapping[int, str], hints: Hints) -> None:
    """Mark the morphemes of texts, given by their offsets in the batch."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    passages = {}
    for offset, text in texts.items():
        one_line = text.encode(errors="replace").translate(_BREAKS_TO_SPACES).decode()
        for passage in _PASSAGE.finditer(one_line):
            lines = _tagger().parse(passage[0]).split("\n")[:-1]
            passages[offset + passage.start()] = np.fromiter(map(numbers.__getitem__, lines), int)

    morphemes = [line.rsplit("\t", 1) for line in numbers]
    widths = np.array([len(written) for written, _ in morphemes], int)
    lengths = np.array([len(written.lstrip()) or 1 for written, _ in morphemes], int)
    readings = np.array([hints.index(_reading(*morpheme)) for morpheme in morphemes], int)
    for offset, found in passages.items():
        hints.at[offset + widths[found].cumsum() - lengths[found]] = readings[found]


def read_hanja(texts: Mapping[int, str], hints: Hints) -> None:
    """Give abbreviations such as 美 and 北美 the terms of the words that they stand for."""
    for offset, text in texts.items():
        for run in _HANJA_RUN.finditer(text):
            if len(run[0]) <= 3 and HEADLINE_HANJA.keys() >= set(run[0]):
                for at, character in enumerate(run[0], offset + run.start()):
                    hints.keep_whole(at, at + 1, HEADLINE_HANJA[character])


def is_name(word: str) -> bool:
    return bool(_HANGUL.fullmatch(word)) and _tagger().parse(word).startswith(f"{word}\tNNP")
