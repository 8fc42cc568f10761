"""Collections of tagged records: Reuters SGML, TREC, and <id> <title> <contents>.

None is XML: they have no root, leave tags open and ampersands bare. So they are cut with
regular expressions, and a DTD or an entity of the file's own is never followed.
"""

import html
import io
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.documents import Documents
from catalog.intake.documents.details import clean, date_in, iso_date
from catalog.intake.documents.wrapping import unwrap
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.readers import Cells
from catalog.intake.streams import UNDECODED, lines

OPENING = 65_536  # bytes by which a collection is known
LONGEST_RECORD = 10_000_000  # characters

# Each field's tags, the likeliest first.
_TAGS = {
    "id": "docno id docid",
    "title": "title headline hl head ti doctitle subject",
    "text": "contents text body content",
    "published": "date published date_time dd date1 pubdate",
    "source": "source so pub",
    "url": "url",
    "author": "author byline",
    "categories": "categories category",
}
_FIELD = re.compile(rf"<({'|'.join(' '.join(_TAGS.values()).split())})(?:\s[^<>]*)?>", re.I)
_MARKUP = re.compile(r"</?(\w+)(?:\s[^<>]*)?>|<!--[^<>]*-->")
_CLOSING = re.compile(r"</(\w+)\s*>")
_PARAGRAPH = re.compile(r"</?p>|<br ?/?>", re.I)
_CDATA = re.compile(r"<!\[CDATA\[(.*)\]\]>", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,8};")
_TREC_ENTITIES = {"&hyph;": "-", "&blank;": " ", "&AMP;": "&"}
_PROLOGUE = (
    r"(?:\s+(?!\s)|<!doctype[^<>[]*\[[^]]*\]>|<[?!][^<>]*>|<(?!html|rss|feed)\w[^<>]*>){0,200}?"
)
_WRAPPERS = re.compile(r"(?:</?\w[^<>]*>\s*){1,4}\Z")


def _plain(marked: str) -> str:
    if literal := _CDATA.fullmatch(marked.strip()):
        return literal[1]
    paired = {None, *_CLOSING.findall(marked)}  # a lone <IBM> is text
    text = _MARKUP.sub(
        lambda tag: "" if tag[1] in paired else tag[0], _PARAGRAPH.sub("\n\n", marked)
    )
    return _ENTITY.sub(lambda one: _TREC_ENTITIES.get(one[0]) or html.unescape(one[0]), text)


def _line(marked: str) -> str:
    return " ".join(clean(_plain(marked)).split())


def _elements(record: str) -> dict[str, list[str]]:
    """What each known tag holds: up to its closing tag, or without one up to the next known tag."""
    last_closing = {one[1].lower(): one.start() for one in _CLOSING.finditer(record)}
    elements: dict[str, list[str]] = {}
    at = 0
    while opening := _FIELD.search(record, at):
        tag, start = opening[1].lower(), opening.end()
        if opening[0].endswith("/>"):
            at = start
            continue
        is_closed = last_closing.get(tag, -1) >= start
        end = (re.compile(rf"</{tag}\s*>", re.I) if is_closed else _FIELD).search(record, start)
        at = end.start() if end else len(record)
        content = record[start:at]
        if not end and (wrappers := _WRAPPERS.search(content, max(0, len(content) - 200))):
            content = content[: wrappers.start()]
        elements.setdefault(tag, []).append(content)
    return elements


def _record(record: str) -> Cells:
    elements = _elements(record)
    found = {
        field: next((elements[tag] for tag in tags.split() if tag in elements), [])
        for field, tags in _TAGS.items()
    }
    cells = {field: _line(contents[0]) for field, contents in found.items() if contents}
    cells["text"] = clean(unwrap("\n\n".join(map(_plain, found["text"]))))
    cells["categories"] = "; ".join(map(_line, found["categories"]))
    written = cells.get("published", "")
    if re.fullmatch(r"[89]\d{5}", written):  # the Financial Times's 910514
        written = f"19{written}"
    cells["published"] = iso_date(written) or date_in(written)
    if written and not cells["published"]:
        cells["date_as_written"] = written
    return cells


def _reuters(record: str) -> Cells:
    def inside(tag: str) -> str:
        return record.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]

    def listed(tag: str) -> list[str]:
        return list(map(_line, re.findall("<D>([^<]*)</D>", inside(tag))))

    attributes = dict(re.findall(r'\b(\w+)="([^"]*)"', record.partition(">")[0]))
    unprocessed = record.partition('<TEXT TYPE="UNPROC">')[2].partition("</TEXT>")[0]
    lead = "x" * len(inside("DATELINE").rpartition("\n")[2])  # it fills part of the first line
    body = unwrap(lead + _plain(inside("BODY") or unprocessed)).removeprefix(lead)
    moment = re.search(r"\d\d?-[A-Z]{3}-\d{4}( +\d\d:\d\d:\d\d)?", inside("DATE"))
    return {
        "id": attributes.get("NEWID"),
        "title": _line(inside("TITLE")),
        "text": clean(body),
        "published": moment and iso_date(moment[0]),
        "source": "Reuters",
        "categories": listed("TOPICS"),
        "author": _line(inside("AUTHOR")),
        "dateline": _line(inside("DATELINE")).rstrip(" -"),
        "lewissplit": attributes.get("LEWISSPLIT"),
        **{tag.lower(): listed(tag) for tag in ("PLACES", "PEOPLE", "ORGS", "EXCHANGES")},
    }


class Layout(NamedTuple):
    start: str  # the tag that opens a record
    end: str  # the tag without which it is cut short
    cells: Callable[[str], Cells]


def _layout(file: IO[bytes]) -> Layout | None:
    content = file.read(OPENING)
    file.seek(0)
    # The tags are ASCII in every encoding, give or take the NULs of UTF-16.
    opening = content.replace(b"\0", b"").decode("ascii", "ignore").lower()
    first = re.match(_PROLOGUE + r"<(reuters|doc|id|title)(?:\s[^<>]*)?>", opening)
    if not first:
        return None
    if first[1] == "reuters":
        return Layout("reuters", "reuters", _reuters)
    if first[1] == "doc" and re.search("<(docno|docid|id)>", opening):
        return Layout("doc", "doc", _record)
    if "<id>" in opening and "<contents>" in opening and not re.search("<(rss|feed|html)", opening):
        start = first[1] if opening.find("<title>") < opening.find("<id>") else "id"
        if opening.count("<title>", 0, opening.find("<contents>")) > 1:  # the collection's own
            start = "id"
        return Layout(start, "contents" if "</contents>" in opening else "", _record)
    return None


def recognises(file: IO[bytes]) -> bool:
    return _layout(file) is not None


def _records(text: Iterator[str], tag: str) -> Iterator[tuple[int, str]]:
    """Each with the line on which it starts. Too long a record is cut just past the limit."""
    starts = re.compile(rf"(?=<{tag}(?:\s[^<>]*)?>)", re.I)
    first_line, record = 0, io.StringIO()
    for number, line in enumerate(text, 1):
        for at, piece in enumerate(starts.split(line) if "<" in line else [line]):
            if at:
                if first_line:
                    yield first_line, record.getvalue()
                first_line, record = number, io.StringIO()
            if record.tell() <= LONGEST_RECORD:
                record.write(piece)
    if first_line:
        yield first_line, record.getvalue()


def _row(record: str, layout: Layout) -> Cells:
    if len(record) > LONGEST_RECORD:
        raise BadRow(_("is longer than %s characters") % grouped(LONGEST_RECORD))
    if UNDECODED.search(record):
        raise BadRow(_("has bytes that are not in the encoding of the rest of the file"))
    lowered = record.lower()
    if (
        re.search(f"<{layout.end}[ >]", lowered)
        and layout.end
        and f"</{layout.end}>" not in lowered
    ):
        raise BadRow(_("is cut short: it has no </%s>") % layout.end)
    cells = {key: value for key, value in layout.cells(record).items() if value}
    if "title" not in cells and "text" not in cells:
        raise BadRow(_("has neither a title nor a text"))
    return cells


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    layout = _layout(file)
    if not layout:
        raise BadFile(_("it has no records marked <REUTERS>, <DOC> or <id> <title> <contents>"))
    for line, record in _records(lines(file, encoding), layout.start):
        try:
            yield _row(record, layout)
        except BadRow as cause:
            said = _("the record on line %(line)d %(cause)s")
            yield BadRow(said % {"line": line, "cause": cause})
