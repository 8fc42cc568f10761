"""How well search ranks, on documents and on queries that list their `relevant` ids."""

from datetime import UTC
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError, CommandParser

from catalog.intake.errors import BadRow
from catalog.intake.readers import Cells
from catalog.intake.spellings import twin
from engine.search.index import Record
from engine.search.query import QueryError
from engine.search.rankings import DEFAULT, Ranking
from portal.management.commands.search import add_expansion, added_to, query_of, ranking_of
from portal.management.evaluation.replay import in_order
from portal.management.evaluation.source import Source
from portal.management.questions import questions_in

if TYPE_CHECKING:
    from engine.evaluate.search import Shelf


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "--queries", type=Path, metavar="FILE", help="default: NAME.queries.jsonl beside FILE"
    )
    parser.add_argument(
        "--compare",
        type=ranking_of,
        nargs="+",
        action="extend",
        default=[],
        metavar="RANKING",
        help="such as bm25 lnc.ltc rrf:bm25,tfidf",
    )
    parser.add_argument(
        "--limit", type=int, default=100, metavar="N", help="for MAP and recall; default: 100"
    )
    add_expansion(parser)


def _judged(row: Cells) -> tuple[str, set[str]]:
    relevant = row.get("relevant")
    if not isinstance(relevant, list) or not all(
        isinstance(one, str | int | float) for one in relevant
    ):
        raise BadRow('it needs "relevant", a list of document ids')
    return query_of(row), {str(one).strip() for one in relevant}


def _beside(path: Path) -> Path:
    stem = Path(path.name.removesuffix(".gz")).stem
    plain, packed = (path.with_name(f"{stem}.queries.jsonl{end}") for end in ("", ".gz"))
    if not (plain.exists() or packed.exists()):
        raise CommandError(f"There is no {plain}; name the judged queries with --queries.")
    return plain if plain.exists() else packed


def _shelf(source: Source) -> tuple["Shelf", list[str]]:
    from engine.evaluate.search import Shelf

    rows, days = in_order(source.records())
    zone, records = source.corpus.zone if source.corpus else UTC, []
    for at, (row, tokens) in enumerate(zip(rows, source.tokens(rows), strict=True)):
        published = row.fields.get("published")
        day = published.astimezone(zone).date() if published else None
        records.append(Record(at, tokens, day=day, source=row.fields.get("source", "")))
    return Shelf(records, days, source.lexicon), [row.key for row in rows]


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate.search import TOP, figures

    if options["limit"] < TOP:
        raise CommandError(f"--limit must be {TOP} or more.")
    path = options["queries"] or _beside(source.path)
    queries = [one for one in questions_in(path, _judged) if one.value[1]]
    if not queries:
        raise CommandError(f"{path}: no query has a relevant document.")
    shelf, keys = _shelf(source)
    known, judged = set(keys), {key for one in queries for key in one.value[1]}
    spelt = {key: key if key in known else twin(key) for key in judged}
    if known.isdisjoint(spelt.values()):
        raise CommandError(f"{path}: none of its relevant ids is in {source.path}.")
    measured: dict[Ranking, list[dict[str, float]]] = {
        ranking: [] for ranking in [DEFAULT, *options["compare"]]
    }
    for place, _, (text, relevant) in queries:
        try:
            added = added_to(shelf, text, options)
            for ranking, rows in measured.items():
                found = shelf.search(text, size=options["limit"], ranking=ranking, added=added)
                results = [keys[row] for row in found.matches + found.partial_matches]
                rows.append(figures(results, {spelt[key] for key in relevant}))
        except QueryError as error:
            raise CommandError(f"{place}: {error}") from None
    means = {
        str(ranking): {name: round(fmean(row[name] for row in rows), 4) for name in rows[0]}
        for ranking, rows in measured.items()
    }
    sizes = {"documents": len(keys), "queries": len(queries), "limit": options["limit"]}
    return sizes | means[str(DEFAULT)] | ({"rankings": means} if options["compare"] else {})
