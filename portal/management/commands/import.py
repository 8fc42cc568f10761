import codecs
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus, Refusal
from catalog.export.formats import write_csv
from catalog.intake import archives, sources
from catalog.intake.columns import FIELDS
from catalog.intake.dates import ORDERS
from catalog.intake.errors import BadFile
from catalog.intake.importing import Options
from catalog.intake.tally import OUTCOMES, REPORT
from catalog.jobs.models import ACTIVE, Job, State
from portal.changes.undo import CannotUndo
from portal.management.arrivals import Arrival, arrivals
from portal.management.verb import CorpusVerb, check, complaint, corpus_named, run_job
from portal.pipeline import IMPORT, start_import


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is no known encoding") from None
    return codecs.lookup(name).name


def assignment(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals or field not in FIELDS:
        raise ArgumentTypeError(f"give FIELD=COLUMN, where FIELD is one of {', '.join(FIELDS)}")
    return field, column


class Command(CorpusVerb):
    help = "Store tables, documents, folders and archives, and take them through the pipeline."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("paths", nargs="*", type=Path, metavar="PATH")
        add("--dates", choices=ORDERS, help="how to read a date like 03/04/2026")
        add("--encoding", type=encoding, help="default: detected")
        add(
            "--column",
            dest="columns",
            action="append",
            type=assignment,
            metavar="FIELD=COLUMN",
            help="which column, by name or number, holds a field; with no column, none does",
        )
        add("--no-header", dest="has_header", action="store_false", help="no row names the columns")
        add("--folders", action="store_true", help="take the names of folders as categories")
        add("--segment", action="store_true", help="store each story of a bulletin as a document")
        add("--report", type=Path, metavar="FILE", help="write all that is refused to a CSV file")
        add("--undo", type=int, metavar="IMPORT", help="undo the import that has this number")

    def handle(self, *args: Any, paths: list[Path], corpus: str, **options: Any) -> None:
        if bool(paths) == (options["undo"] is not None):
            raise CommandError("Name the files or folders to import, or else give --undo.")
        if not paths:
            return self.undo(corpus_named(corpus), options["undo"])
        self.is_clean, self.origins = True, list[int]()
        if absent := [path for path in paths if not path.exists()]:
            raise CommandError(f"{absent[0]}: there is no such file or folder.")
        if options["report"] and options["report"].resolve() in map(Path.resolve, paths):
            raise CommandError(f"{options['report']}: the report would overwrite what is imported.")
        settings = {one.name: options[one.name] for one in fields(Options)}
        settings["columns"] = dict(options["columns"] or ())
        if found := list(arrivals(list(filter(self.is_readable, paths)))):
            self.store(corpus_named(corpus, create=True), found, settings)
        if options["report"]:
            refused = Refusal.objects.filter(origin__in=self.origins).order_by("pk")
            with options["report"].open("wb") as file:
                write_csv(map(list, chain([REPORT], refused.values_list(*REPORT).iterator())), file)
        if not self.is_clean:
            raise SystemExit(1)

    def store(self, corpus: Corpus, found: list[Arrival], settings: dict[str, Any]) -> None:
        for job in IMPORT.jobs(corpus.pk).filter(state__in=ACTIVE, user=None).order_by("pk"):
            self.report(job.subject, run_job(job), resumed=True)
        for left, arrival in zip(range(len(found))[::-1], found, strict=True):
            is_bundle, path = arrival.is_bundle, arrival.files[0][1]
            with archives.bundle(self.opened(arrival)) if is_bundle else path.open("rb") as file:
                more = {"is_bundle": is_bundle, "more_follow": left > 0}
                job = start_import(corpus, arrival.name, file, **more, **settings)
            self.report(arrival.shown, run_job(job, advance=not left))

    def opened(self, arrival: Arrival) -> Iterator[tuple[str, IO[bytes]]]:
        for name, path in arrival.files:
            try:  # one of an unknown kind goes in by name alone, for the report
                file = path.open("rb") if sources.is_known(name) else BytesIO()
            except OSError as error:
                self.complain(complaint(path, error))
                continue
            with file:
                yield name, file

    def is_readable(self, path: Path) -> bool:
        try:
            if not path.is_dir():
                if not path.is_file():
                    raise BadFile("it is not an ordinary file; save it as one")
                sources.check_name(path.name)
                path.open("rb").close()
        except (BadFile, OSError) as error:
            self.complain(complaint(path, error))
            return False
        return True

    def report(self, shown: str, job: Job, **more: bool) -> None:
        """A line for each table, and one for all else."""

        def typed(file: str) -> str:
            is_within = f"{file}/".startswith(f"{job.subject}/")
            return shown + file.removeprefix(job.subject) if is_within else file

        result, common = job.result, {"import": job.arguments["origin"]} | more
        rest = Counter({name: result.get(name, 0) for name in OUTCOMES})
        for file, counts in sorted(result.get("tables", {}).items()):
            self.emit({"file": typed(file)} | {name: counts[name] for name in OUTCOMES} | common)
            rest.subtract(counts)
        removed = {"removed": result["removed"]} if "removed" in result else {}
        if rest.total() or removed or "tables" not in result:
            self.emit({"file": shown} | rest | removed | common)
        for line, cause, *where in result.get("refusals", []):
            file, place = where or (job.subject, f"line {line}")
            self.complain(f"{', '.join(filter(None, [typed(file), place]))}: {cause}.")
        if job.state != State.DONE:
            self.complain(job.error or f"{shown}: the import was cancelled.")
        self.origins.append(job.arguments["origin"])

    def undo(self, corpus: Corpus, origin: int) -> None:
        from portal.undoing import start_undo

        job = IMPORT.jobs(corpus.pk).filter(arguments__origin=origin).first()
        if not job:
            raise CommandError(f"The corpus {corpus} has no import of files numbered {origin}.")
        try:
            self.emit({"undone": origin} | check(run_job(start_undo(job))).result)
        except CannotUndo as error:
            raise CommandError(error) from None

    def complain(self, problem: str) -> None:
        self.stderr.write(problem)
        self.is_clean = False
