from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus
from catalog.export.rows import ids_of
from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from catalog.search import textbook
from catalog.search.finding import Finder
from catalog.search.index import Index
from engine.classify.settings import PRESETS, BadSetting, Settings, all_options
from engine.options import add_options
from engine.search.query import QueryError
from portal.management.questions import Question, questions_in
from portal.management.verb import CorpusVerb, corpus_named

TEXTBOOK_OPTIONS = ("weighting", "idf")


def query_of(row: Cells) -> str:
    if not isinstance(row.get("query"), str):
        raise BadRow("it has no query")
    return row["query"]


class Command(CorpusVerb):
    help = "Find documents, ranked as the search page ranks them."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        given = parser.add_mutually_exclusive_group(required=True)
        given.add_argument("query", nargs="?", metavar="QUERY")
        given.add_argument(
            "--queries", type=Path, metavar="FILE", help="JSON Lines of id and query"
        )
        parser.add_argument("--limit", type=int, default=10, metavar="N", help="default: 10")
        parser.add_argument("--preset", choices=PRESETS, help="textbook ranks by tf·idf cosine")
        add_options(parser, (option for option in all_options() if option.name in TEXTBOOK_OPTIONS))

    def handle(self, *args: Any, corpus: str, limit: int, **options: Any) -> None:
        if limit < 1:
            raise CommandError("--limit must be 1 or more.")
        target, query, path = corpus_named(corpus), options["query"], options["queries"]
        queries = questions_in(path, query_of) if path else [Question("", query, query)]
        given = {name: options[name] for name in TEXTBOOK_OPTIONS if options[name]}
        if options["preset"] == "textbook":
            self.rank_by_the_book(target, queries, limit, given)
            return
        if given:
            raise CommandError("--weighting and --idf need --preset textbook.")
        finder = Finder(target, Index(target).reader(wait=True))
        for place, name, text in queries:
            try:
                found = finder.search(text, size=limit)
            except QueryError as error:
                raise CommandError(f"{place}: {error}" if place else str(error)) from None
            self.emit({"id": name, "results": ids_of(found.matches + found.partial_matches)})

    def rank_by_the_book(
        self, corpus: Corpus, queries: list[Question[str]], limit: int, given: dict[str, str]
    ) -> None:
        try:
            recipe = Settings.of({"preset": "textbook", **given}).recipe
        except BadSetting as error:
            raise CommandError(str(error)) from None
        rank = textbook.ranker(corpus, recipe.weighting, recipe.idf)
        for _, name, text in queries:
            found = rank(text, limit)
            scores = [round(score, 4) for score in found.values()]
            self.emit({"id": name, "results": ids_of(list(found)), "scores": scores})
