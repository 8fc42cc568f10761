"""What every verb shares: the data folder made ready, a corpus, jobs run in place, JSON out."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from catalog.corpus.models import Corpus, SetAside
from catalog.intake.errors import BadFile
from catalog.jobs.models import Job, State
from catalog.jobs.running import JobError, Watcher, finish
from catalog.search import indexer
from engine.options import BadSetting, Option
from portal.pipeline import ADVANCE

INTERRUPTED = 130  # the shell's status for Ctrl-C
MIGRATIONS_LOCK = int.from_bytes(b"galpi")


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """Machines share nothing but their PostgreSQL, so there the lock is the database's."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_FOLDER / "setup.lock"):
            yield
        return
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATIONS_LOCK])
        yield


def prepare_database() -> None:
    with _migrating_alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


class Verb(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            prepare_database()
            super().execute(*args, **options)
        except OperationalError as error:
            raise CommandError(f"The database failed: {str(error).splitlines()[0]}.") from None
        except (JobError, BadSetting) as error:
            raise CommandError(str(error)) from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except KeyboardInterrupt:
            self.stderr.write("Stopped. Run it again to finish the work.")
            sys.exit(INTERRUPTED)
        except BrokenPipeError:  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            with suppress(OSError):
                sys.stdout.close()  # or Python would try the same write again as it exits
            raise CommandError(f"{error.filename or 'The output'}: {error.strerror}.") from None

    def emit(self, row: dict[str, Any]) -> None:
        sys.stdout.buffer.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode())
        sys.stdout.buffer.flush()


class CorpusVerb(Verb):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", default="main", metavar="NAME", help="default: main")


class ActionVerb(CorpusVerb):
    """Options may stand between the action and what it acts on."""

    def create_parser(self, *args: Any, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(*args, **kwargs)
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser


def given_of(known: Iterable[Option], options: dict[str, Any]) -> dict[str, Any]:
    """Those of a method's options that were typed."""
    return {one.name: options[one.name] for one in known if options[one.name] is not None}


def complaint(path: Path, error: Exception) -> str:
    """One sentence that names a file and what is wrong with it."""
    return f"{path}: {getattr(error, 'strerror', error)}."


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file if file.seekable() else BytesIO(file.read())  # a pipe
    except (BadFile, OSError, LookupError) as error:  # the last, of an encoding
        raise CommandError(complaint(path, error)) from None


def corpus_named(name: str, create: bool = False) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    if not create:
        names = ", ".join(Corpus.objects.values_list("name", flat=True))
        advice = f"choose from {names} with --corpus" if names else "import a file first"
        raise CommandError(f"There is no corpus named {name!r}; {advice}.")
    try:
        Corpus(name=name).clean_fields()
    except ValidationError:
        raise CommandError(
            f"{name!r} cannot name a corpus: use letters, digits, - and _."
        ) from None
    return Corpus.objects.get_or_create(name=name)[0]


@contextmanager
def _progress_bars() -> Iterator[Watcher | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("")
        yield lambda job: progress.update(
            bar, description=escape(str(job)), completed=job.done, total=job.total or None
        )


def run_job(job: Job, advance: bool = True) -> Job:
    """Finish a job, and then all that the pipeline has to do in its corpus."""
    aside = SetAside.objects.filter(corpus=job.corpus_id).order_by("pk")
    known = aside.values_list("pk", flat=True).last() or 0
    with _progress_bars() as watcher:
        finish(job, watcher)
        if advance:
            with indexer.alongside(Corpus.objects.get(pk=job.corpus_id)):
                check(finish(ADVANCE.request(job.corpus_id), watcher))
    for one in aside.filter(pk__gt=known):
        print(one, file=sys.stderr)
    return job


def check(job: Job) -> Job:
    if job.state != State.DONE:
        raise CommandError(job.error or f"“{job}” was cancelled.")
    return job
