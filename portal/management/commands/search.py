from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus
from catalog.export.rows import ids_of
from catalog.intake import readers
from catalog.intake.errors import BadFile, BadRow
from catalog.search import textbook
from catalog.search.finding import Finder
from catalog.search.index import Index
from engine.classify.settings import PRESETS, BadSetting, Settings, all_options
from engine.options import add_options
from engine.search.query import QueryError
from portal.management.verb import CorpusVerb, corpus_named

TEXTBOOK_OPTIONS = ("weighting", "idf")


def queries_in(path: Path) -> Iterator[tuple[str, Any, str]]:
    """Each query's place in the file, its id and its text."""
    try:
        with path.open("rb") as file:
            for line, row in readers.read(readers.read_json_lines, file):
                if isinstance(row, BadRow) or not isinstance(row.get("query"), str):
                    cause = row if isinstance(row, BadRow) else "it has no query"
                    raise CommandError(f"{path}, line {line}: {cause}.")
                yield f"{path}, line {line}: ", row.get("id", line), row["query"]
    except (BadFile, OSError) as error:
        raise CommandError(f"{path}: {getattr(error, 'strerror', error)}.") from None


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
        queries = list(queries_in(path)) if path else [("", query, query)]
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
                raise CommandError(f"{place}{error}") from None
            self.emit({"id": name, "results": ids_of(found.matches + found.partial_matches)})

    def rank_by_the_book(
        self, corpus: Corpus, queries: list[tuple[str, Any, str]], limit: int, given: dict[str, str]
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
