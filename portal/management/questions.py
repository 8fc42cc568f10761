"""Files of queries, pairs or texts in JSON or JSON Lines. The first bad row stops the command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.management import CommandError

from catalog.intake import json_files, readers
from catalog.intake.columns import fields_of
from catalog.intake.errors import BadRow
from catalog.intake.tables import Layout
from engine.evaluate.splits import side_of
from engine.text.tokens import Text
from portal.management.verb import reading

Value = TypeVar("Value")


class Question(NamedTuple, Generic[Value]):
    place: str
    id: Any  # its line, if it has none
    value: Value


def questions_in(
    path: Path, parse: Callable[[readers.Cells], Value], encoding: str | None = None
) -> list[Question[Value]]:
    """`parse` raises `BadRow` for a row that will not do."""
    found = []
    try:
        with reading(path) as file:
            if json_files.is_array(file):
                unit, rows = "record", json_files.read_json(file, Layout().header, encoding)
            else:
                unit = "line"
                rows = readers.read(readers.read_json_lines, file, encoding, may_be_empty=True)
            for line, row in rows:
                place = f"{path}, {unit} {line}"
                if isinstance(row, BadRow):
                    raise row
                found.append(Question(place, row.get("id", line), parse(row)))
    except BadRow as error:
        raise CommandError(f"{place}: {error}.") from None
    return found


def tested(
    path: Path, parse: Callable[[readers.Cells], Value], encoding: str | None
) -> list[Value]:
    """The rows to measure a method on that learns nothing: all but those of the training split."""
    rows = questions_in(path, lambda row: (side_of(row), parse(row)), encoding)
    return [value for _, _, (split, value) in rows if split != "train"]


def text_in(document: readers.Cells, name: str, otherwise: Any = None) -> Text:
    """Under any keys that import knows. `otherwise` stands in for a missing text."""
    columns = fields_of(tuple(document))
    title, text = (document.get(columns.get(field, field)) for field in ("title", "text"))
    parts = title or "", text or otherwise or ""
    if not all(isinstance(part, str) for part in parts):
        raise BadRow(f"the title and the text of {name} must be strings")
    return Text(*parts)
