"""The file under evaluation, read as import reads it, and stored nowhere."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path
from threading import Thread
from typing import IO

from catalog.corpus.models import Corpus
from catalog.intake import sources, tables
from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow, wrong_ending
from catalog.intake.headers import recognised
from catalog.intake.readers import suffix_of
from catalog.intake.records import Record, record_of
from catalog.intake.storing import EMPTY
from catalog.taxonomy.tree import Tree
from engine.evaluate.splits import side_of
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text, Tokens
from portal.management.verb import reading

BATCH = 2000  # documents analysed at once, which bounds the memory that takes


class _NoTaxonomy(Tree):
    def __init__(self) -> None:
        pass

    def find(self, path: str) -> None:
        return None


@dataclass
class Source:
    path: Path
    corpus: Corpus | None = None  # lends its words, its time zone and its categories' codes
    dates: str | None = None
    encoding: str | None = None
    refusals: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tree = Tree(self.corpus) if self.corpus else _NoTaxonomy()
        self.lexicon = self.corpus.lexicon if self.corpus else Lexicon()

    def records(self) -> list[Record]:
        """In the file's order. Of rows with one id the last counts. Raises `BadFile`."""
        from engine.text.language import identify

        # Unpacking the language model takes half a second, and needs no GIL.
        Thread(target=identify, args=["", ""]).start()
        with reading(self.path) as file:
            found = {record.key: record for record in self._read(file)}
        if not found:
            raise BadFile("it holds no documents")
        return list(found.values())

    def _read(self, file: IO[bytes]) -> Iterator[Record]:
        name, layout = self.path.name, tables.Layout(self.encoding)
        if suffix_of(name) not in tables.SUFFIXES:
            raise wrong_ending(tables.SUFFIXES)
        zone = self.corpus.zone if self.corpus else UTC
        dates = Dates(zone, self.dates, lambda: sources.date_column(name, file, layout))
        for part in sources.parts(name, file, layout):
            for line, cells in part.rows:
                try:
                    if isinstance(cells, BadRow):
                        raise cells
                    record = record_of(line, cells, dates, self.tree)
                    if not any(record.fields.get(one, "").strip() for one in ("title", "text")):
                        raise BadRow(str(EMPTY))
                    yield record
                except BadRow as error:
                    self.refusals.append(f"{self.path}, {part.place(line)}: {error}.")

    def tokens(self, records: list[Record]) -> list[Tokens]:
        from engine.text.analysis import analyser_for

        parts = ("title", "text", "declared_language")
        texts = [Text(*(record.fields.get(part, "") for part in parts)) for record in records]
        batches = (texts[at : at + BATCH] for at in range(0, len(texts), BATCH))
        return [tokens for batch in batches for tokens in analyser_for(self.lexicon)(batch)]


def group_of(record: Record) -> str | None:
    metadata = record.fields["metadata"]
    group = metadata.get(recognised(tuple(metadata), {"group": "group"}).get("group"))
    return None if group in (None, "") else str(group)


def is_tested(record: Record) -> bool:
    return side_of(record.fields["metadata"]) != "train"
