"""The category tree, and one category."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from catalog.corpus.models import Corpus
from catalog.filing.models import published
from catalog.search.finding import Finder
from catalog.taxonomy.models import Category
from engine.search.index import UNFILED, all_of, everything, having
from portal.pages.cards import cards
from portal.pages.groups import groups, largest_events
from portal.pages.narrowing import Narrowing
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.trend import trend

EVENTS_SHOWN = 6


@dataclass(frozen=True)
class Branch:
    category: Category
    count: int  # descendants included
    children: list["Branch"]


def branches(finder: Finder, parent: int | None = None) -> dict[str, Any]:
    """The tree below a category, with the number of documents everywhere."""
    tree = finder.tree
    counts = finder.reader.tally(everything(), ["category"], len(tree.categories) + 1)["category"]

    def below(pk: int | None) -> list[Branch]:
        return [Branch(one, counts.get(one.pk, 0), below(one.pk)) for one in tree.children(pk)]

    return {"branches": below(parent), "unfiled": counts.get(UNFILED, 0)}


@corpus_page()
def tree(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context = branches(Finder(corpus))
    return show(request, corpus, "categories/tree.html", model=published(corpus), **context)


@corpus_page()
def category(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, finder = get_object_or_404(corpus.categories, pk=pk), Finder(corpus)
    narrowing, page = Narrowing(request, finder), Page.of(request)
    scope = all_of([having("category", pk), narrowing.query])
    results = finder.search("", scope, start=page.start, size=PAGE_SIZE, order="newest")
    page.has_more = results.has_more
    events = largest_events(finder, scope, EVENTS_SHOWN) if page.number == 1 else []
    return show(
        request,
        corpus,
        "categories/category.html",
        category=found,
        path=finder.tree.paths[pk],
        ancestors=[finder.tree.categories[above] for above in finder.tree.lineages[pk][:-1]],
        total=finder.reader.count(scope),
        trend=trend(finder, scope, None if narrowing.chosen else finder.today),
        groups=[group for group in groups(finder, events, scope) if group.size > 1],
        cards=cards(finder, results.matches),
        page=page,
        narrowing=narrowing,
        facets=narrowing.facets(scope, ("source", "language")),
        **branches(finder, pk),
    )
