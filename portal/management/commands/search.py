from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus
from catalog.export.rows import ids_of
from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from catalog.search import abroad, textbook
from catalog.search.finding import Finder
from catalog.search.index import Index
from engine.classify.settings import PRESETS, Settings, all_options
from engine.options import add_options
from engine.search.expansion import expansion
from engine.search.query import Added, QueryError
from engine.search.rankings import BM25, CANDIDATES, DEFAULT, FEEDBACK, Ranking
from engine.search.related import MEASURES
from engine.search.searching import Searcher
from portal.management.questions import Question, questions_in
from portal.management.verb import CorpusVerb, corpus_named

TEXTBOOK_OPTIONS = ("weighting", "idf")


def query_of(row: Cells) -> str:
    if not isinstance(row.get("query"), str):
        raise BadRow("it has no query")
    return row["query"]


def ranking_of(text: str) -> Ranking:
    try:
        return Ranking.of(text)
    except QueryError as error:
        raise ArgumentTypeError(str(error)) from None


def add_expansion(parser: CommandParser) -> None:
    parser.add_argument("--expand", action="store_true", help="let related words match too")
    parser.add_argument(
        "--measure", choices=MEASURES, help="expand by this measure of relation; default: cosine"
    )


def added_to(searcher: Searcher, text: str, options: dict[str, Any]) -> Added:
    is_wanted = options["expand"] or options["measure"]
    return expansion(searcher, text, options["measure"] or "cosine") if is_wanted else {}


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
        parser.add_argument(
            "--rank",
            type=ranking_of,
            metavar="RANKING",
            help=f"puts the best {CANDIDATES} in order: feedback (the default), bm25, tfidf, SMART"
            " letters such as lnc.ltc, or several after rrf:, combsum: or combmnz:, with commas",
        )
        add_expansion(parser)
        parser.add_argument("--preset", choices=PRESETS, help="textbook ranks by tf·idf cosine")
        add_options(parser, (option for option in all_options() if option.name in TEXTBOOK_OPTIONS))

    def handle(self, *args: Any, corpus: str, limit: int, **options: Any) -> None:
        if limit < 1:
            raise CommandError("--limit must be 1 or more.")
        target, query, path = corpus_named(corpus), options["query"], options["queries"]
        queries = questions_in(path, query_of) if path else [Question("", query, query)]
        given = {name: options[name] for name in TEXTBOOK_OPTIONS if options[name]}
        ranking, is_expanded = options["rank"], options["expand"] or options["measure"]
        if options["preset"] == "textbook":
            if is_expanded:
                raise CommandError("--preset textbook cannot expand a query.")
            self.rank_by_the_book(target, queries, limit, given, ranking)
            return
        if given:
            raise CommandError("--weighting and --idf need --preset textbook. Or use --rank.")
        finder = Finder(target, Index(target).reader(wait=True))
        for place, name, text in queries:
            try:
                added = added_to(finder, text, options)
                found = finder.search(text, size=limit, ranking=ranking or DEFAULT, added=added)
            except QueryError as error:
                raise CommandError(f"{place}: {error}" if place else str(error)) from None
            answer = {"id": name, "results": ids_of(found.matches + found.partial_matches)}
            if by_meaning := abroad.search(finder, text, most=limit):
                answer["by_meaning"] = ids_of(by_meaning)
            self.emit(answer | ({"added": added} if is_expanded else {}))

    def rank_by_the_book(
        self,
        corpus: Corpus,
        queries: list[Question[str]],
        limit: int,
        given: dict[str, str],
        ranking: Ranking | None,
    ) -> None:
        if ranking and (ranking.fusion or str(ranking) in (FEEDBACK, BM25) or "weighting" in given):
            raise CommandError("--preset textbook takes one weighting: SMART letters, or tfidf.")
        recipe = Settings.of({"preset": "textbook", **given}).recipe
        rank = textbook.ranker(corpus, str(ranking or recipe.weighting), recipe.idf)
        for _, name, text in queries:
            found = rank(text, limit)
            scores = [round(score, 4) for score in found.values()]
            self.emit({"id": name, "results": ids_of(list(found)), "scores": scores})
