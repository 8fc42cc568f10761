"""Search, ranked as on the page."""

from typing import Any, Literal

from ninja import Query
from pydantic import Field

from catalog.search import abroad
from catalog.search.finding import Finder
from engine.search.expansion import expansion
from engine.search.query import QueryError
from engine.search.rankings import Ranking
from portal.api.access import ANYONE, Call
from portal.api.documents import Document, described
from portal.api.errors import blaming
from portal.api.narrowing import Narrowing
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Text

ABROAD = 10

router = Routes("Search")


class Search(Paging, Narrowing):
    order: Literal["best", "newest"] = "best"
    rank: Text = Field("", description="Another ranking, such as bm25 or lnc.ltc.")
    expand: bool = Field(False, description="Let related words match too.")


class Found(Page[Document]):
    total: int = Field(description="Matches, copies included.")
    partial_matches: list[Document] = Field(description="They fill up a short first page.")
    by_meaning: list[Document] = Field(description="In other languages; on the first page.")


@router.get("/search", auth=ANYONE, response=Found)
def search(request: Call, given: Query[Search]) -> Any:
    """The first 1,000 matches, copies folded. The list of documents gives all of them."""
    finder, text, partial = Finder(request.corpus), given.q.strip(), list[int]()
    with blaming("rank", QueryError):
        ranking = Ranking.of(given.rank)
    with blaming("q", QueryError):
        added = expansion(finder, text, "cosine") if text and given.expand else {}
    total = finder.reader.count(given.query(finder, added))

    def best(size: int) -> list[int]:
        order, limits = given.order if text else "newest", given.limits(finder)
        results = finder.search(text, *limits, size=size, order=order, ranking=ranking, added=added)
        partial.extend(results.partial_matches)
        return results.matches

    ids, cursor = given.ranked(request, best)
    partial = [] if given.cursor else partial[: given.limit - len(ids)]
    others = [] if given.cursor else abroad.search(finder, text, *given.limits(finder), most=ABROAD)
    rows = described(request.corpus, list(dict.fromkeys(ids + partial + others)))
    return {
        "items": [rows[pk] for pk in ids if pk in rows],
        "partial_matches": [rows[pk] for pk in partial if pk in rows],
        "by_meaning": [rows[pk] for pk in others if pk in rows],
        "total": total,
        "next": cursor,
    }
