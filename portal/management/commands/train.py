from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.filing import thesaurus
from catalog.intake.errors import BadFile
from engine.classify.settings import BadSetting, Settings, all_options
from engine.options import add_options
from portal.management.verb import CorpusVerb, check, complaint, corpus_named, run_job
from portal.pipeline import TRAIN


class Command(CorpusVerb):
    help = "Train on the labels, publish the model, and file the corpus."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_options(parser, all_options())
        parser.add_argument(
            "--thesaurus", type=Path, metavar="FILE", help="CSV of a word and its codes; it is kept"
        )

    def handle(self, *args: Any, corpus: str, **options: Any) -> None:
        target, path = corpus_named(corpus), options["thesaurus"]
        try:
            settings = Settings.of({option.name: options[option.name] for option in all_options()})
            if path:
                with path.open("rb") as file:
                    thesaurus.store(target, path.name, file)
        except BadSetting as error:
            raise CommandError(str(error)) from None
        except (BadFile, OSError) as error:
            raise CommandError(complaint(path, error)) from None
        self.emit(check(run_job(TRAIN.request(target.pk, options=settings.options()))).result)
