import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.db import transaction

from catalog.export.taxonomies import FORMATS
from catalog.intake.concepts import Problem
from catalog.intake.taxonomies import read_taxonomy
from catalog.taxonomy.tree import Tree
from portal.changes import categories, category_edits
from portal.management.verb import ActionVerb, corpus_named, reading, run_job
from portal.pipeline import ADVANCE


class Command(ActionVerb):
    help = "Import or export the category tree."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("action", choices=["import", "export"])
        parser.add_argument("file", nargs="?", type=Path, help="to import: CSV, XLSX or SKOS")
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
        parser.add_argument("--encoding", help="of a CSV file; default: detected")
        parser.add_argument("--format", choices=FORMATS, default="csv", help="of an export")

    def handle(
        self, *args: Any, action: str, corpus: str, file: Path | None, **options: Any
    ) -> None:
        if action == "export":
            if file or (options["format"] == "xlsx" and sys.stdout.isatty()):
                raise CommandError("The export goes to standard output; add `> FILE`.")
            FORMATS[options["format"]].write(Tree(corpus_named(corpus)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif not file:
            raise CommandError("Name the file to import.")
        else:
            try:
                self.load(corpus, file, options["dry_run"], options["encoding"])
            except ValidationError as error:
                raise CommandError(f"{file}: {error.message}") from None

    def load(self, name: str, path: Path, is_dry_run: bool, encoding: str | None) -> None:
        with reading(path) as file:
            vocabulary = read_taxonomy(path.name, file, encoding)
        problems: list[Problem] = []
        change = category_edits.adopt(path.name, vocabulary, problems)
        with transaction.atomic():
            corpus = corpus_named(name, create=True)
            effects = asdict(categories.preview(corpus, change))
            if is_dry_run:
                transaction.set_rollback(True)  # of the corpus, if it is new
            else:
                categories.apply(corpus, None, change)
        for problem in problems:
            self.emit({"problem": problem.kind, "place": problem.place, "message": problem.message})
        counts = {key: len(one) if isinstance(one, list) else one for key, one in effects.items()}
        self.emit({"file": str(path), "dry_run": is_dry_run, **counts, "problems": len(problems)})
        if not is_dry_run:
            run_job(ADVANCE.request(corpus.pk))
