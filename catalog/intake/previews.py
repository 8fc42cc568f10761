"""A look at an upload's first table, before it is imported."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

from catalog.intake import archives, sources, tables
from catalog.intake.columns import fields_of, holds_words
from catalog.intake.errors import BadFile
from catalog.intake.readers import Cells
from catalog.intake.tables import Layout

LOOKED_AT = 100  # files of an archive


@dataclass(frozen=True)
class Preview:
    file: str
    rows: list[Cells]

    @property
    def columns(self) -> tuple[str, ...]:
        return tables.columns_of(self.rows)

    @property
    def fields(self) -> dict[str, str]:
        """The column that each field has unless the user chooses another."""
        return fields_of(self.columns) | tables.lone_text(self.rows)

    @property
    def needs_help(self) -> bool:
        return not holds_words(self.columns) and "text" not in self.fields


def preview(name: str, file: IO[bytes], layout: Layout, is_bundle: bool) -> Preview | None:
    """None without a table that can be read; the import then reports what is wrong."""
    with suppress(BadFile):
        for member in islice(archives.members(name, file, is_bundle), LOOKED_AT):
            if isinstance(member.file, BadFile) or not sources.is_table(member.path, member.file):
                continue
            with suppress(BadFile):
                for _, rows in tables.sheets(member.path, member.file, layout):
                    if sample := tables.peek(rows)[0]:
                        return Preview(member.label, sample)
    return None
