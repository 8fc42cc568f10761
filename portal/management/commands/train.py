from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog.filing import thesaurus
from engine.classify.settings import Settings, all_options
from engine.options import add_options
from portal.management.verb import (
    CorpusVerb,
    check,
    corpus_named,
    given_of,
    reading,
    run_job,
)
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
        settings = Settings.of(given_of(all_options(), options))
        if path:
            with reading(path) as file:
                thesaurus.store(target, path.name, file)
        self.emit(check(run_job(TRAIN.request(target.pk, options=settings.options()))).result)
