from typing import Any

from django.core.management import CommandParser

from catalog.corpus.models import Corpus
from catalog.meaning import embedding, encoding
from portal.changes import corpora
from portal.management.verb import Verb, check, corpus_named, run_job
from portal.pipeline import ADVANCE

SETTINGS = (
    "description",
    "kind",
    "labelling",
    "breadth",
    "detector",
    "threshold",
    "time_zone",
    "is_public",
    "retention",
    "synonyms",
    "stop_words",
    "names",
)


def switch(value: str) -> bool:
    return bool(["off", "on"].index(value))


class Command(Verb):
    help = "Show or change a corpus's settings. Changing one creates the corpus if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--description", metavar="TEXT")
        parser.add_argument("--kind", choices=Corpus.Kind.values)
        parser.add_argument("--labelling", choices=Corpus.Labelling.values)
        parser.add_argument("--breadth", type=int, choices=Corpus.Breadth.values)
        parser.add_argument("--detector", choices=Corpus.Detector.values)
        parser.add_argument("--threshold", type=float, help="of the textbook detectors")
        parser.add_argument("--time-zone", metavar="ZONE")
        parser.add_argument(
            "--public",
            dest="is_public",
            type=switch,
            metavar="on|off",
            help="reading without login",
        )
        parser.add_argument("--retention", type=int, metavar="DAYS", help="0 keeps all documents")
        parser.add_argument(
            "--meaning", type=switch, metavar="on|off", help="reach across languages (an extra)"
        )
        for name in ("synonyms", "stop-words", "names"):
            parser.add_argument(f"--{name}", metavar="LINES", help="replaces the whole list")
        parser.add_argument("--remove", action="store_true", help="delete it, with all it holds")

    def handle(self, *args: Any, name: str, remove: bool, **options: Any) -> None:
        changes = {key: options[key] for key in SETTINGS if options[key] is not None}
        Corpus(**changes).clean_fields(exclude=["name"])
        if options["meaning"]:
            embedding.check_installed()
        corpus = corpus_named(name, create=bool(changes) or options["meaning"] is not None)
        if remove:
            corpora.remove(corpus)
            self.emit({"name": name, "removed": True})
            return
        if changes:
            vars(corpus).update(changes)
            corpora.save(corpus)
            run_job(ADVANCE.request(corpus.pk))
        if options["meaning"] is not None:
            job = embedding.switch(corpus, options["meaning"])
            check(run_job(job or ADVANCE.request(corpus.pk)))
        settings = {key: getattr(corpus, key) for key in ("name", *SETTINGS)}
        self.emit(
            settings | {"meaning": encoding.is_on(corpus), "documents": corpus.documents.count()}
        )
