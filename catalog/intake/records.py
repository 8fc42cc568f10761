"""From a row's cells to a document's fields, with every check that can refuse the row."""

import ast
import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.columns import fields_of, metadata_of, stand_ins_of
from catalog.intake.dates import Dates
from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from catalog.intake.spellings import MISSING, truth_of, twin
from catalog.intake.streams import storable
from catalog.taxonomy.tree import DEEPEST, LONGEST_NAME, Tree, name_key, split_path

LONGEST = {"id": 500, "title": 2_000, "source": 300, "url": 8_000, "text": 5_000_000}  # characters
NO_CATEGORY = MISSING - {"NA"}  # which is also North America

_LANGUAGES = {
    name: code
    for code, names in {
        "en": "eng english",
        "ko": "kor kr korean 한국어",
        "zh": "zho chi cn chinese 中文",
        "ru": "rus russian русский",
    }.items()
    for name in names.split()
}
_ADDRESS = re.compile(r"(\w+://|/|[\w-]+(\.[\w-]+)+/)\S")  # unlike "N/A" or "-"
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|\d+""")


@dataclass(slots=True)
class Record:
    """`fields` holds only what the row has, so that an update leaves the rest alone."""

    line: int
    key: str
    key_is_number: bool
    fields: dict[str, Any]
    categories: list[str]
    rejected: list[str]
    is_complete: bool | None  # None leaves its labels alone, unless some are given
    has_body: bool = True  # or its text is a stand-in, which replaces no body


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def stand_in(metadata: Cells) -> str:
    """A summary or the keywords, as the text of a document that has no other."""
    for value in map(metadata.get, stand_ins_of(tuple(metadata))):
        text = ", ".join(map(str, value)) if isinstance(value, list) else value
        if isinstance(text, str) and text.strip():
            return re.sub(r",(?=[^\s\d])|(?<=\D),(?=\d)", ", ", text)[: LONGEST["text"]]
    return ""


def _text(field: str, value: Any) -> str:
    if field == "source" and isinstance(value, dict):  # as news services' APIs give it
        value = value.get("name", value)
    if isinstance(value, dict | list):
        raise BadRow(_("its %s is a list or an object, not text") % field, field)
    text = "" if value is None else str(value)
    if len(text) > LONGEST[field]:
        cause = _("its %(field)s is longer than %(most)s characters")
        raise BadRow(cause % {"field": field, "most": grouped(LONGEST[field])}, field)
    return text if field == "text" else text.strip()


def _language(value: Any) -> str:
    """A code of two or three letters. Anything else is left to detection."""
    code = re.split("[-_ ]", name_key(str(value or "")).strip())[0]
    code = _LANGUAGES.get(code, code)
    return code if re.fullmatch("[a-z]{2,3}", code) and code != "und" else ""


def _listed(cell: str) -> Any:
    """As JSON has it, or as pandas writes a list or an array: ['a', "it's"] or ['a' 'b']."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if re.fullmatch(r"\[[\s,]*\]", _ITEM.sub("", cell)):
        with suppress(ValueError, SyntaxError):
            return storable(list(map(ast.literal_eval, _ITEM.findall(cell))))
    raise BadRow(_("the list of categories %s is not JSON") % cell[:60])


def _split_cell(cell: str, tree: Tree) -> Any:
    """A category's name may hold a separator, so the cell is tried whole first."""
    if tree.find(cell):
        return [cell]
    if cell in NO_CATEGORY:
        return []
    if cell.startswith(('["', "['", "[]")) or re.fullmatch(r"\[[\d ,]+\]", cell):
        return _listed(cell)
    parts = re.split(r"[;|\n；]", cell)
    by_comma = re.split("[,，、]", cell)
    are_paths = all("/" in part or tree.find(part) for part in by_comma)
    return by_comma if len(parts) == 1 and are_paths else parts


def _paths(value: Any, tree: Tree) -> list[str]:
    items = value if isinstance(value, list) else _split_cell(str(value), tree)
    if isinstance(value, dict) or not all(isinstance(item, str | int) for item in items):
        raise BadRow(_("its categories must be a list of paths"))
    for names in map(split_path, map(str, items)):
        if len(names) > DEEPEST or any(len(name) > LONGEST_NAME for name in names):
            cause = _("a category may have %(levels)d levels, of %(most)d characters each")
            raise BadRow(cause % {"levels": DEEPEST, "most": LONGEST_NAME})
    return [_as_known(path, tree) for path in map(str, items) if path.strip("/ \t\n")]


def _as_known(path: str, tree: Tree) -> str:
    other = twin(path)
    return other if other != path and not tree.find(path) and tree.find(other) else path


def _labels(field: str, given: Cells, tree: Tree) -> list[str]:
    try:
        return [] if given.get(field) in (None, "") else _paths(given[field], tree)
    except BadRow as error:
        raise BadRow(str(error), field) from None


def _truth(value: Any) -> bool | None:
    word = "" if value is None else str(value).strip().lower()
    truth = truth_of(word)
    if word and truth is None:
        raise BadRow(_("complete is %r, and must be true or false") % word[:20], "complete")
    return truth


def record_of(line: int, cells: Cells, dates: Dates, tree: Tree) -> Record:
    columns = tuple(cells)
    given = {field: cells[column] for field, column in fields_of(columns).items()}
    fields: dict[str, Any] = {name: _text(name, given[name]) for name in LONGEST if name in given}
    date = "" if given.get("published") is None else str(given["published"]).strip()
    written = dates.read(date) if date and date not in MISSING else None
    if "published" in given:
        fields["published"] = written and dates.place(written)
    if "language" in given:
        fields["declared_language"] = _language(given["language"])
    others = metadata_of(columns).items()
    fields["metadata"] = {name: cells[key] for name, key in others}
    body = fields.get("text", "").strip()
    if substitute := "" if body else stand_in(fields["metadata"]):
        fields["text"] = substitute

    url = fields.get("url", "")
    key = fields.pop("id", "") or (url if _ADDRESS.match(url) else "")
    if not key or len(key) > LONGEST["id"]:
        # The date as written, so that changing the corpus's zone makes no other document of it.
        title = fields.get("title", "")
        parts = [written, fields.get("source", ""), title, body or substitute]
        key = digest(key or list(map(str, parts)))[:32]
    categories, rejected = _labels("categories", given, tree), _labels("rejected", given, tree)
    is_complete = _truth(given.get("complete"))
    if categories and is_complete is None:
        is_complete = True
    is_number = type(given.get("id")) is int
    return Record(line, key, is_number, fields, categories, rejected, is_complete, not substitute)
