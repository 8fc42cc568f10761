"""Finding a table's header, and knowing its columns by their names."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from django.utils.functional import Promise
from django.utils.translation import gettext as _

from catalog.intake.errors import NoHeader
from catalog.taxonomy.tree import name_key

Key = TypeVar("Key")

HEADER_LINES = 30  # in which a table's header is looked for


class Header(NamedTuple):
    """How to know a table's header."""

    fields: Callable[[tuple[str, ...]], int]  # how many a row names; 0 without the needed ones
    needed: str | Promise

    def best(self, rows: dict[Key, list[str]]) -> Key:
        """The first row that will do, unless a wider one names more fields."""
        counts = {key: self.fields(tuple(cells[:1000])) for key, cells in rows.items()}
        candidates = [key for key in rows if counts[key]]
        if not candidates:
            raise NoHeader(_("no column is named %s; name them in the first row") % self.needed)
        best = candidates[0]
        for key in candidates:
            if counts[key] > counts[best] and len(rows[key]) > len(rows[best]):
                best = key
        return best


def column_names(header: list[str]) -> list[str]:
    return [
        name if name and name not in header[:at] else f"{name or 'column'} {at + 1}"
        for at, name in enumerate(header)
    ]


def column_key(column: str) -> str:
    """Without what differs from one spelling to the next: letter case, spaces, punctuation."""
    return re.sub(r"[\W_]", "", name_key(column))


def recognised(columns: Sequence[str], spellings: Mapping[str, str]) -> dict[str, str]:
    """The column that holds each field, given each field's keys with the likeliest first."""
    keys = {column_key(column): column for column in reversed(columns)}
    keys |= {column: column for column in columns if column in spellings}
    found = ((f, [keys[n] for n in names.split() if n in keys]) for f, names in spellings.items())
    return {field: matches[0] for field, matches in found if matches}
