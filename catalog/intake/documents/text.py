"""Plain text, which may open with labelled lines such as “Date: …” or “【标题】…”."""

import re
from typing import IO

from django.utils.translation import gettext as _

from catalog.intake.columns import fields_of
from catalog.intake.documents import Documents, mail, tagged
from catalog.intake.documents.decoding import check_length, content_of, decode
from catalog.intake.documents.details import date_in, iso_date, row
from catalog.intake.documents.wrapping import unwrap
from catalog.intake.errors import BadFile

LABELLED_LINES = 30
CONTROL_SHARE = 0.02  # above it, the bytes are not text in any encoding

_LABELLED = re.compile(r"\s*(?:【([^】]{1,20})】|([^\W\d][\w ]{0,20})[:：])(.*)")
_AUTHOR = ("author", "작성자", "저자", "作者", "автор")
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\ufffd]")


def field_named(label: str) -> str | None:
    """The detail that a label stands for, in any of the four languages."""
    field = next(iter(fields_of((label,))), "author" if label.lower() in _AUTHOR else None)
    return field if field in ("title", "published", "source", "url", "author", "text") else None


def _labelled(text: str) -> tuple[dict[str, str], str]:
    """The details at the top, and the text below them."""
    lines, details = text.lstrip().split("\n", LABELLED_LINES), {}
    while len(lines) > 1 and (found := _LABELLED.match(lines[0])):
        label, value = "".join((found[1] or found[2]).split()), found[3].strip()
        field = field_named(label)
        if field == "text":
            lines[0] = value
            break
        if field == "published":
            value = iso_date(value) or date_in(value)
        is_header = found[1] and not label.isascii() and len(value) < LABELLED_LINES
        if field in details or not ((field and value) or is_header):
            break
        details[field or f"【{label}】"] = value
        del lines[0]
    return (details, "\n".join(lines)) if any(map(field_named, details)) else ({}, text)


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    if tagged.recognises(file):
        yield from tagged.read(name, file, encoding)
    elif mail.recognises(file):
        yield from mail.read(name, file, encoding)
    else:
        text = decode(content_of(file), encoding)
        check_length(len(text))
        if len(_CONTROL.findall(text)) > 1 + CONTROL_SHARE * len(text):
            if encoding:
                raise BadFile(_("it is not a text file in %s") % encoding)
            raise BadFile(_("it is not a text file"))
        details, body = _labelled(text)
        yield row(name, unwrap(body if body.strip() else text), **details)
