from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog.clicks.importing import import_log
from catalog.clicks.models import SEVERAL
from portal.management.verb import CorpusVerb, corpus_named, reading


class Command(CorpusVerb):
    help = "Import a log of queries and the addresses or documents opened. No user is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        given = parser.add_mutually_exclusive_group(required=True)
        given.add_argument(
            "file",
            nargs="?",
            type=Path,
            metavar="FILE",
            help="CSV, TSV or JSON Lines of query, url or document, and user or people",
        )
        given.add_argument("--clear", action="store_true", help="forget the corpus's whole log")
        parser.add_argument("--encoding", help="default: detected")
        parser.add_argument(
            "--distinct", action="store_true", help="each row without a user is another person"
        )

    def handle(self, *args: Any, corpus: str, file: Path, **options: Any) -> None:
        target = corpus_named(corpus)
        if options["clear"]:
            self.emit({"forgotten": target.searches.all().delete()[1].get("clicks.Search", 0)})
            return
        with reading(file) as log:
            report = import_log(target, file.name, log, options["encoding"], options["distinct"])
        refusals = report.pop("refusals")
        self.emit({"file": str(file)} | report)
        for line, cause in refusals:
            self.stderr.write(f"{file}, line {line}: {cause}.")
        if report["queries"] and not report["shared"]:
            self.stderr.write(
                f"No query is known to come from {SEVERAL} people, so none will be shown. A user or"
                " people column tells them apart; so does --distinct, if each row is a person."
            )
        if refusals:
            raise SystemExit(1)
