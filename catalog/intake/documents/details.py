"""A document's title and date: from its metadata, else its first page, else its file name."""

import re
from datetime import UTC, datetime
from itertools import islice
from pathlib import PurePath
from typing import Any

from django.utils.translation import gettext as _

from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells

LONGEST_HEADING = 200  # characters
OPENING_LINES = 12  # in which a document's own date is looked for
BESIDE_A_DATE = 50  # characters of place, byline or label; with more, the line is prose

SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’»)）」』]*\s*$")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_JUNK_TITLE = re.compile(
    r"microsoft (word|powerpoint|excel) - .*|.*\.(docx?|hwpx?|pdf|rtf|odt|txt|html?|pptx?"
    r"|xlsx?|indd|qxd|dvi|tex)|(https?://|file:|about:|[a-z]:\\).*|[\W\d_]*"
    r"|\(?(untitled( document)?|no title|title|(word |new )?document|unknown|anonymous|slide"
    r"|powerpoint presentation|제목 ?없음|빈 문서|문서|无标题|無標題|未命名|文档"
    r"|без (названия|имени)|документ)\)?[ -]?\d*",
    re.IGNORECASE,
)
# Unset clocks (Windows, Mac, Unix, DOS), and the date in python-docx's template.
_JUNK_DATES = ("1601-01-01", "1904-01-01", "1970-01-01", "1980-01-01", "2013-12-23T23:15:00")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
    r"|(?:янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[а-я]{0,5})\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR} ?[-./년年] ?\d\d? ?[-./월月] ?\d\d?(?: ?[일日]|\.)?"
    rf"|\d\d?[-./]\d\d?[-./]{_YEAR}|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]{_YEAR}(?: ?г\.)?"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR})(?!\d)",
    re.IGNORECASE,
)
_COMPACT_DATE = re.compile(rf"(?<![\da-zA-Z])({_YEAR})[_ ]?(\d\d)[_ ]?(\d\d)(?:\d{{6}})?(?!\d)")
_DATELINE_END = re.compile(r"\)?( \([^()]*\))? ?(—|–|-+ |[电電讯訊])")


def clean(text: str) -> str:
    return _CONTROLS.sub("", text).strip()


def iso_date(written: object) -> str:
    """Empty if it is no date, or could be either of two."""
    text = str(written or "").strip()[:100]
    try:
        moment = Dates(UTC, None, lambda: [text]).read(text)
    except (BadFile, BadRow):
        return ""
    return moment.isoformat().removesuffix("T00:00:00")


def date_in(text: str) -> str:
    found = _DATE.search(text) or _DATE.search(_COMPACT_DATE.sub(r" \1-\2-\3 ", text))
    return iso_date(found[0]) if found else ""


def opening_date(lines: list[str]) -> str:
    """A date on a line of its own, or in a dateline; one that a sentence mentions is another's."""
    for line in lines[:OPENING_LINES]:
        found = _DATE.search(line[:LONGEST_HEADING])
        if not found or found.start() > BESIDE_A_DATE:
            continue
        is_short = len(line) - len(found[0]) <= BESIDE_A_DATE
        stands_alone = is_short and not SENTENCE_END.search(line[found.end() :])
        if stands_alone or _DATELINE_END.match(line, found.end()):
            return iso_date(found[0])
    return ""


def _heading(lines: list[str]) -> str:
    first = next((line for line in lines[:3] if len(_DATE.sub("", line).strip()) > 1), "")
    is_prose = len(first) > LONGEST_HEADING or first.endswith((".", "。", ",", "，", ":"))
    return "" if is_prose or len(lines) < 2 or "\t" in first else first


def usable_title(title: str | None) -> str:
    title = " ".join(clean(title or "").split())[: 5 * LONGEST_HEADING]
    return "" if _JUNK_TITLE.fullmatch(title) else title


def row(
    name: str, text: str, title: str | None = "", published: str | datetime | None = "", **more: Any
) -> Cells:
    """`title`, `published` and `more` are what the file's metadata says."""
    text = clean(text)
    if not text:
        raise BadFile(_("it has no text"))
    lines = list(islice(filter(None, map(str.strip, text.split("\n"))), OPENING_LINES))
    stem = PurePath(name).stem
    title = usable_title(title) or usable_title(_heading(lines))
    if len(lines) > 1 and lines[0].split() == title.split():
        text = text.partition("\n")[2].strip()
    published = iso_date(published)
    if not published or published.startswith(_JUNK_DATES):
        published = opening_date(lines) or date_in(stem)
    cells = {"title": title or stem.replace("_", " ").strip(), "text": text, "published": published}
    cells |= {key: clean(value) if isinstance(value, str) else value for key, value in more.items()}
    return {key: value for key, value in cells.items() if value}
