"""Related searches and needs, from the queries that several people have used and no others."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, QuerySet, Sum

from catalog.clicks.models import Click, search_id
from catalog.corpus.models import Corpus
from catalog.rows import among
from engine.search import needs

CLUSTERED = 1000  # the most used queries
COMPARED = 50  # queries that have a document in common with the one asked
TARGETS = 50  # the most opened documents of a query, through which those are found
STAND_INS = 5  # top results, which stand for the clicks of a query that has none to show

_TIMES = F("times") + F("imported")


class Need(NamedTuple):
    queries: list[str]
    documents: list[int]
    clicks: int


def _shared(corpus: Corpus) -> QuerySet[Click]:
    return Click.objects.filter(search__corpus=corpus).exclude(search__text="")


def _most_used(clicks: QuerySet[Click], most: int) -> dict[int, str]:
    totals = clicks.values("search", "search__text").annotate(total=Sum(_TIMES))
    ordered = totals.order_by("-total", "search__text")[:most]
    return {row["search"]: row["search__text"] for row in ordered}


def _matrix(searches: Iterable[int]) -> dict[int, dict[int, int]]:
    cells = Click.objects.filter(search__in=among(searches)).order_by(_TIMES.desc(), "target")
    found = defaultdict[int, dict[int, int]](dict)
    for search, target, times in cells.values_list("search", "target", _TIMES):
        found[search][target] = times
    return found


def related_searches(corpus: Corpus, text: str, results: list[int]) -> list[str]:
    """The likest first."""
    pk = search_id(corpus, text)
    opened = _shared(corpus).filter(search=pk).order_by(_TIMES.desc(), "target")[:TARGETS]
    own = dict(opened.values_list("target", _TIMES)) or dict.fromkeys(results[:STAND_INS], 1)
    others = _most_used(_shared(corpus).filter(target__in=among(own)).exclude(search=pk), COMPARED)
    matrix, texts = _matrix(others), list(others.values())
    return [texts[row] for row in needs.nearest(own, [matrix[other] for other in others])]


def needs_of(corpus: Corpus) -> list[Need]:
    """The most clicked first. Addresses outside the corpus tie queries, but are not listed."""
    searches = _most_used(_shared(corpus), CLUSTERED)
    matrix = _matrix(searches)
    kept = [pk for pk in searches if pk in matrix]  # a document may have gone meanwhile
    found = [
        Need(
            [searches[kept[row]] for row in queries],
            [target for target in targets if target > 0],
            sum(sum(matrix[kept[row]].values()) for row in queries),
        )
        for queries, targets in needs.needs([matrix[pk] for pk in kept])
    ]
    return sorted(found, key=lambda need: -need.clicks)
