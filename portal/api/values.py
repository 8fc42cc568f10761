"""The kinds of value that come in, and the rows that they name."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, create_model

from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.tree import Tree
from engine.options import Option
from portal.api.errors import Problem

LARGEST_ID = 2**53 - 1  # that JSON carries exactly everywhere

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _storable(value: Any) -> Any:
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise ValueError("Text cannot hold a NUL or half a surrogate pair")
    return value


def _day(value: Any) -> date:
    """Pydantic would take a number for a timestamp."""
    if not (isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)):
        raise ValueError("Give a date such as 2026-03-04")
    return date.fromisoformat(value)


def _reference(value: Any) -> int | str:
    if type(value) not in (int, str):
        raise ValueError("Give a string or a whole number")
    return _storable(value)


STORABLE = BeforeValidator(_storable)  # it goes after a string's limits, or the schema omits them
Text = Annotated[str, STORABLE]
Day = Annotated[date, BeforeValidator(_day)]
Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
# A document's imported id; or a category's id, or else its path, code or URI.
Reference = Annotated[int | str, PlainValidator(_reference, json_schema_input_type=int | str)]


class Given(BaseModel):
    """A body. A misspelt field is refused, and no value is turned into another type."""

    model_config = ConfigDict(extra="forbid", strict=True)


def example(**body: Any) -> ConfigDict:
    """What the reference page offers to send, in place of every field at once."""
    return ConfigDict(json_schema_extra={"example": body})


def options_model(name: str, options: Iterable[Option]) -> Any:
    fields: dict[str, Any] = {}
    for one in options:
        kind = Literal[one.choices] if one.choices else Text if one.type is str else one.type
        fields[one.name] = (kind | None, Field(None, description=one.help))
    return create_model(name, __base__=Given, **fields)


def one(rows: Any, field: str, **conditions: Any) -> Any:
    """The row that a part of the address names."""
    if found := rows.filter(**conditions).first():
        return found
    raise Problem(field, f"There is no such {rows.model._meta.verbose_name} here.", 404)


def documents_named(corpus: Corpus, field: str, ids: Sequence[int | str]) -> list[Document]:
    keys = list(map(str, ids))
    found = {one.key: one for one in corpus.documents.filter(key__in=keys).defer("text")}
    for at, key in enumerate(keys):
        if key not in found:
            raise Problem(f"{field}.{at}", f"There is no document “{key[:100]}”.")
    return [found[key] for key in dict.fromkeys(keys)]


def category_named(tree: Tree, field: str, name: int | str) -> int:
    found = tree.current(name) if isinstance(name, int) else getattr(tree.find(name), "pk", None)
    if not found:
        raise Problem(field, f"There is no category “{str(name)[:100]}”. Give its id or path.")
    return found


def categories_named(tree: Tree, field: str, names: Sequence[int | str]) -> list[int]:
    found = (category_named(tree, f"{field}.{at}", name) for at, name in enumerate(names))
    return list(dict.fromkeys(found))
