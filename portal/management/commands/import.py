import codecs
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.intake.dates import ORDERS
from catalog.intake.errors import BadFile
from catalog.intake.importing import OUTCOMES
from catalog.jobs.models import State
from portal.management.verb import CorpusVerb, corpus_named, run_job
from portal.pipeline import start_import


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

    def handle(self, *args: Any, paths: list[Path], corpus: str, **options: Any) -> None:
        files = [file for path in paths for file in files_in(path)]
        target, is_clean = corpus_named(corpus, create=True), True
        settings = {name: options[name] for name in ("dates", "encoding")}
        for path in files:
            try:
                with path.open("rb") as file:
                    job = start_import(target, path.name, file, **settings)
            except (BadFile, OSError) as error:
                problems = [f"{path}: {getattr(error, 'strerror', error)}."]
            else:
                result = run_job(job).result
                self.emit({"file": str(path)} | {name: result.get(name, 0) for name in OUTCOMES})
                problems = [f"{path}, line {at}: {why}." for at, why in result.get("refusals", [])]
                if job.state != State.DONE:
                    problems.append(job.error or f"{path}: the import was cancelled.")
            for problem in problems:
                self.stderr.write(problem)
                is_clean = False
        if not is_clean:
            raise SystemExit(1)
