"""The search page. Without a query it lists the corpus."""

from django.http import HttpRequest, HttpResponse

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from portal.pages.cards import cards
from portal.pages.narrowing import Narrowing
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show


@corpus_page()
def search(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    text, finder, page = request.GET.get("q", "").strip(), Finder(corpus), Page.of(request)
    order = "best" if text and request.GET.get("order") != "newest" else "newest"
    narrowing = Narrowing(request, finder)
    try:
        query = finder.matching(text, narrowing.query)
    except QueryError as error:
        return show(request, corpus, "search/search.html", q=text, error=error)
    results = finder.search(text, narrowing.query, start=page.start, size=PAGE_SIZE, order=order)
    page.has_more = results.has_more
    return show(
        request,
        corpus,
        "search/search.html",
        q=text,
        order=order,
        total=finder.reader.count(query),
        cards=cards(finder, results.matches),
        partial=cards(finder, results.partial_matches),
        page=page,
        narrowing=narrowing,
        facets=narrowing.facets(query),
        as_query=narrowing.as_query(text),
    )
