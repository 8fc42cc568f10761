"""The search page. Without a query it lists the corpus."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path
from tantivy import Query

from catalog.clicks.reading import related_searches
from catalog.corpus.models import Corpus
from catalog.search import abroad
from catalog.search.finding import Finder
from engine.search.expansion import related_to, telling_words
from engine.search.query import QueryError, Some, as_word, widened
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.search.grouping import grouped
from portal.pages.search.inquiry import Inquiry

RELATED, SEARCHES, OWN_WORDS = 6, 5, 5  # beside the results
ABROAD = 6


def _related(finder: Finder, text: str, query: Query, measure: str) -> list[dict[str, str]]:
    """Each word, with the query that it narrows and the one that it widens."""
    whole = f"({text})" if isinstance(finder.evaluator.parse(text), Some) else text
    found = (one.word for one in related_to(finder, text, query, measure)[:RELATED])
    return [
        {
            "word": word,
            "narrower": f"{whole} {as_word(word)}",
            "wider": widened(text, word),
        }
        for word in found
    ]


@corpus_page()
def search(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, page = Finder(corpus), Page.of(request)
    inquiry = Inquiry(request, finder)
    text, narrowing, expert = inquiry.text, inquiry.narrowing, inquiry.expert
    try:
        query = inquiry.query
    except QueryError as error:
        return show(request, corpus, "search/search.html", q=text, error=error)
    results = inquiry.results(page.start, PAGE_SIZE)
    shown, partial, page.has_more = results.matches, results.partial_matches, results.has_more
    beside: dict[str, Any] = {}
    if text:
        groups = grouped(request, finder, text, results.top)
        if groups.chosen is not None:
            shown, partial = page.take(groups.chosen), []
        is_first = page.number == 1 and groups.chosen is None
        by_meaning = abroad.search(finder, text, narrowing.query, most=ABROAD) if is_first else []
        by_meaning = [pk for pk in by_meaning if pk not in shown + partial]
        beside = {
            "grouped": groups,
            "abroad": cards(Finder(corpus, finder.reader), by_meaning),
            "related": _related(finder, text, query, expert.relation),
            "searches": related_searches(corpus, text, results.top + partial)[:SEARCHES],
            "own_words": [(w, as_word(w)) for w in telling_words(finder, text)[:OWN_WORDS]],
        }
    return show(
        request,
        corpus,
        "search/search.html",
        q=text,
        order=inquiry.order,
        total=finder.reader.count(query),
        cards=cards(finder, shown),
        partial=cards(finder, partial),
        page=page,
        narrowing=narrowing,
        facets=narrowing.facets(query),
        as_query=narrowing.as_query(text),
        expert=expert,
        is_expanded=inquiry.is_expanded,
        added=[(word, ", ".join(others)) for word, others in inquiry.added.items()],
        **beside,
    )


urlpatterns = [path("search/", search, name="search")]
