import codecs
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus, Refusal
from catalog.export.formats import write_csv
from catalog.intake import archives, sources, tables
from catalog.intake.archives import readable_name
from catalog.intake.columns import FIELDS
from catalog.intake.dates import ORDERS
from catalog.intake.errors import BadFile
from catalog.intake.importing import Options
from catalog.intake.readers import suffix_of
from catalog.intake.tally import OUTCOMES, REPORT
from catalog.jobs.models import ACTIVE, Job, State
from portal.changes.undo import CannotUndo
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


@dataclass
class Arrival:
    """What becomes one import: a file, a folder, or the documents named one after another."""

    name: str
    shown: str  # as it was typed
    files: list[tuple[str, Path]]  # each with its path within the import
    is_bundle: bool = True


def folder(path: Path) -> Arrival:
    name = readable_name(path.resolve().name) or "root"
    found = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    visible = [file for file in found if not archives.is_junk(file.parts)]
    if not visible:
        raise CommandError(f"{path}: the folder holds no files.")
    paths = ("/".join([name, *map(readable_name, file.parts)]) for file in visible)
    files = [(inner, path / file) for inner, file in zip(paths, visible, strict=True)]
    return Arrival(name, readable_name(str(path)), files)


def stands_alone(path: Path) -> bool:
    return (
        path.is_dir() or archives.is_archive(path.name) or suffix_of(path.name) in tables.SUFFIXES
    )


def arrivals(paths: list[Path]) -> Iterator[Arrival]:
    for are_alone, group in groupby(paths, stands_alone):
        files = [(readable_name(path.name), path) for path in group]
        if files[1:] and not are_alone:
            name = archives.bundle_name([name for name, _ in files])
            yield Arrival(name, name, files)
            continue
        for name, path in files:
            shown = readable_name(str(path))
            if not are_alone:  # its folder tells it from its namesakes
                name = f"{readable_name(path.resolve().parent.name)}/{name}".lstrip("/")
            yield folder(path) if path.is_dir() else Arrival(name, shown, [(name, path)], False)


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
        for path in (path for path in paths if not path.exists()):
            raise CommandError(f"{path}: there is no such file or folder.")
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
