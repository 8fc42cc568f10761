"""How spreadsheets, pandas, R and databases write whole numbers, truths and missing values."""

import re

from catalog.taxonomy.tree import name_key

MISSING = frozenset(("NA", "N/A", "#N/A", "#Н/Д", "<NA>", "NaN", "nan", "NaT", "NULL", r"\N"))
ROUNDED = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d\d")  # how Excel saves 12 digits or more as CSV

_WHOLE = re.compile(r"(0|-?[1-9][0-9]*)(\.0)?")
_TRUTHS = {
    word: truth
    for truth, words in {
        True: "true yes y 1 1.0 예 네 참 是 да истина",
        False: "false no n 0 0.0 아니요 아니오 거짓 否 нет ложь",
    }.items()
    for word in words.split()
}


def twin(text: str) -> str:
    """101 for 101.0 and the reverse, as pandas adds the point in a column that has gaps.

    Any other text is its own twin.
    """
    whole = _WHOLE.fullmatch(text)
    return text if not whole else whole[1] if whole[2] else f"{text}.0"


def truth_of(word: str) -> bool | None:
    return _TRUTHS.get(name_key(word))
