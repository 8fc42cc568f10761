import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.export.formats import WRITERS
from portal.management.verb import CorpusVerb, corpus_named


class Command(CorpusVerb):
    help = "Write one row for each document to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=WRITERS, default="jsonl")

    def handle(self, *args: Any, corpus: str, format: str, **options: Any) -> None:
        if format == "xlsx" and sys.stdout.isatty():
            raise CommandError("A workbook is not for a terminal; add `> documents.xlsx`.")
        WRITERS[format](corpus_named(corpus), sys.stdout.buffer, None)
        sys.stdout.buffer.flush()
