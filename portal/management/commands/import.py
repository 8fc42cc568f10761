import codecs
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.intake.dates import ORDERS
from catalog.intake.errors import BadFile
from catalog.intake.importing import OUTCOMES
from catalog.intake.readers import reader_for
from catalog.jobs.models import ACTIVE, Job, State
from portal.management.verb import CorpusVerb, complaint, corpus_named, run_job
from portal.pipeline import IMPORT, start_import


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is no known encoding") from None
    return codecs.lookup(name).name


def files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise CommandError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    visible = [f for f in found if not any(p.startswith(".") for p in f.relative_to(path).parts)]
    if not visible:
        raise CommandError(f"{path}: the folder holds no files.")
    return visible


class Command(CorpusVerb):
    help = "Store JSON Lines and CSV files, or folders of them, and take them through the pipeline."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dates", choices=ORDERS, help="how to read a date like 03/04/2026")
        parser.add_argument("--encoding", type=encoding, help="default: detected")
        parser.add_argument(
            "--segment", action="store_true", help="store each story of a bulletin as a document"
        )

    def handle(self, *args: Any, paths: list[Path], corpus: str, **options: Any) -> None:
        self.is_clean = True
        files = list(filter(self.is_readable, [file for path in paths for file in files_in(path)]))
        if files:
            target = corpus_named(corpus, create=True)
            for job in IMPORT.jobs(target.pk).filter(state__in=ACTIVE, user=None).order_by("pk"):
                self.report(job.subject, run_job(job), resumed=True)
        settings = {name: options[name] for name in ("dates", "encoding", "segment")}
        for left, path in zip(range(len(files))[::-1], files, strict=True):
            with path.open("rb") as file:
                job = start_import(target, path.name, file, more_follow=left > 0, **settings)
            self.report(str(path), run_job(job, advance=not left))
        if not self.is_clean:
            raise SystemExit(1)

    def is_readable(self, path: Path) -> bool:
        try:
            reader_for(path.name)
            path.open("rb").close()
        except (BadFile, OSError) as error:
            self.complain(complaint(path, error))
            return False
        return True

    def report(self, file: str, job: Job, **more: bool) -> None:
        counts = {name: job.result.get(name, 0) for name in OUTCOMES}
        removed = {"removed": job.result["removed"]} if "removed" in job.result else {}
        self.emit({"file": file} | counts | removed | more)
        for line, cause in job.result.get("refusals", []):
            self.complain(f"{file}, line {line}: {cause}.")
        if job.state != State.DONE:
            self.complain(job.error or f"{file}: the import was cancelled.")

    def complain(self, problem: str) -> None:
        self.stderr.write(problem)
        self.is_clean = False
