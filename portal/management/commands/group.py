from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.management import CommandParser

from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text
from portal.management.questions import questions_in, text_in
from portal.management.verb import Verb, corpus_named

if TYPE_CHECKING:
    from engine.text.analysis import Analyser

MOST = 5000  # results in one list: each is compared with every other


class Results(NamedTuple):
    query: str
    ids: list[Any]  # a result without one is known by its rank
    texts: list[Text]


def _text(result: Any, rank: int) -> Text:
    if not isinstance(result, dict):
        raise BadRow(f"result {rank} must be an object with a title or a text")
    return text_in(result, f"result {rank}", result.get("snippet"))


def _results(row: Cells) -> Results:
    query, results = row.get("query") or "", row.get("results")
    if not isinstance(results, list):
        raise BadRow('it needs "results", a list of documents')
    if not isinstance(query, str):
        raise BadRow('"query" must be a string')
    if len(results) > MOST:
        raise BadRow(f"it has more than {MOST:,} results; import them and run galpi cluster")
    texts = [_text(result, rank) for rank, result in enumerate(results, 1)]
    return Results(query, [result.get("id", rank) for rank, result in enumerate(results, 1)], texts)


def _groups(results: Results, analyser: "Analyser") -> list[dict[str, Any]]:
    from engine.cluster.results import group_results

    query, *documents = analyser([Text(text=results.query), *results.texts])
    groups = group_results(documents, query, lambda some: [results.texts[at] for at in some])
    return [{"label": name, "results": [results.ids[at] for at in some]} for name, some in groups]


class Command(Verb):
    help = "Group each list of search results under readable names."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="JSON Lines of id, query and results"
        )
        parser.add_argument("--corpus", metavar="NAME", help="use this corpus's words")

    def handle(self, *args: Any, file: Path, corpus: str | None, **options: Any) -> None:
        from engine.text.analysis import analyser_for

        analyser = analyser_for(corpus_named(corpus).lexicon if corpus else Lexicon())
        for one in questions_in(file, _results):
            self.emit({"id": one.id, "groups": _groups(one.value, analyser)})
