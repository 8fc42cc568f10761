from typing import Any

from django.core.management import CommandParser

from engine.classify.methods import METHODS
from portal.management.verb import CorpusVerb, check, corpus_named, run_job
from portal.pipeline import TRAIN


class Command(CorpusVerb):
    help = "Train on the labels, publish the model, and file the corpus."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", choices=METHODS, default="svm")

    def handle(self, *args: Any, corpus: str, method: str, **options: Any) -> None:
        self.emit(check(run_job(TRAIN.request(corpus_named(corpus).pk, method=method))).result)
