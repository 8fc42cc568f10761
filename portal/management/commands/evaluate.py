import atexit
import gc
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.intake.dates import ORDERS
from catalog.intake.errors import BadFile
from portal.management.evaluation import TASKS
from portal.management.evaluation.source import Source
from portal.management.verb import Verb, corpus_named


class Command(Verb):
    help = "Measure Galpi on a labelled file of your own. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        tasks = parser.add_subparsers(dest="task", metavar="TASK", required=True)
        for name, task in TASKS.items():
            one = tasks.add_parser(name, help=task.__doc__, description=task.__doc__)
            one.add_argument("file", type=Path, metavar="FILE")
            one.add_argument(
                "--corpus", metavar="NAME", help="use this corpus's words and settings"
            )
            one.add_argument("--dates", choices=ORDERS, help="how to read a date like 03/04/2026")
            one.add_argument("--encoding", help="default: detected")
            task.add_arguments(one)

    def handle(self, *args: Any, task: str, file: Path, corpus: str | None, **options: Any) -> None:
        atexit.register(gc.freeze)  # collecting numba's objects would delay the exit by 0.3 s
        lender = corpus_named(corpus) if corpus else None
        source = Source(file, lender, options["dates"], options["encoding"])
        try:
            self.emit(TASKS[task].evaluate(source, options))
        except BadFile as error:
            raise CommandError(f"{file}: {error}.") from None
        finally:
            for refusal in source.refusals:
                self.stderr.write(refusal)
        if source.refusals:
            raise SystemExit(1)
