"""PDF: the lines that PDFium finds on each page, and where they stand."""

import re
import threading
from contextlib import closing
from typing import IO

import pypdfium2 as pdfium
from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.documents import Documents
from catalog.intake.documents.decoding import check_length
from catalog.intake.documents.details import row
from catalog.intake.documents.pages import Line, text_of
from catalog.intake.errors import BadFile

MOST_PAGES = 10_000

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium's marks for a hyphen at a line's end
_DATE = re.compile(r"(?:D:)?(\d{8})(\d{6}|\d{4})?(Z|[+-]\d\d(?:'?\d\d)?)?")
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def _lines(page: pdfium.PdfTextPage) -> list[Line]:
    def box(at: int) -> tuple[float, float, float, float]:
        units = at + (len(re.findall("[^\0-\uffff]", text[:at])) if has_pairs else 0)
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        return page.get_charbox(min(max(index, 0), page.count_chars() - 1), loose=True)

    text, lines = page.get_text_range(), []
    has_pairs = max(text, default="") > "\uffff"  # PDFium counts in UTF-16
    for found in _LINE.finditer(text):
        if written := found[0].strip():
            start = found.start() + found[0].index(written)
            left, bottom, _right, top = box(start)
            right = box(start + len(written) - 1)[2]
            words = re.sub("[\x02\ufffe]", "-", found[0]).translate(_LIGATURES)
            lines.append(Line(words, left, right, bottom, max(top - bottom, 1)))
    return lines


def _pages(document: pdfium.PdfDocument) -> list[list[Line]]:
    if len(document) > MOST_PAGES:
        raise BadFile(_("it has more than %s pages") % grouped(MOST_PAGES))
    pages, characters = [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            check_length(characters)
            pages.append(_lines(text))
    return pages


def _created(written: str) -> str:
    day, time, zone = found.groups("") if (found := _DATE.match(written)) else ("", "", "")
    return f"{day}T{time}{zone}".replace("'", "") if time else day


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(file)) as document:
            pages, stated = _pages(document), document.get_metadata_dict()
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise BadFile(_("it is locked with a password")) from None
        raise BadFile(_("it is damaged, or is not a %s file") % "PDF") from None
    text = text_of(pages)
    if not any(map(str.isalpha, text)):
        raise BadFile(_("it has no text, only pictures; if it is a scan, run it through OCR first"))
    yield row(
        name, text, stated["Title"], _created(stated["CreationDate"]), author=stated["Author"]
    )
