"""Markdown, without its marks. Front matter is its metadata."""

import re
from typing import IO

from markdown_it import MarkdownIt

from catalog.intake.documents import Documents
from catalog.intake.documents.decoding import check_length, content_of, decode
from catalog.intake.documents.details import row
from catalog.intake.documents.markup import parse, text_of
from catalog.intake.documents.text import field_named

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(\w+ *[:=].*?)\n(?:\1|\.\.\.)[ \t]*\n", re.DOTALL
)
_SETTING = re.compile(r"^(\w+) *[:=] *(\S.*)", re.MULTILINE)


def _unquoted(value: str) -> str:
    return value[1:-1] if value[0] == value[-1] and value[0] in "\"'" else value


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    source, details = decode(content_of(file), encoding), {}
    check_length(len(source))
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        for label, value in _SETTING.findall(front[2]):
            if (field := field_named(label)) and field != "text":
                details[field] = _unquoted(value.strip())
    page = parse(MarkdownIt().enable(["table", "strikethrough"]).render(source))
    if heading := page.xpath("body/*[position() < 3][self::h1]"):
        details.setdefault("title", heading[0].text_content())
    yield row(name, text_of(page), **details)
