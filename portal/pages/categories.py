"""The category tree, and one category."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from catalog.corpus.models import Corpus
from catalog.filing.models import published
from catalog.search.finding import Finder
from catalog.taxonomy.models import Category
from catalog.taxonomy.tree import DEEPEST, Tree
from engine.search.index import UNFILED, all_of, everything, having
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.parts.groups import groups, largest_events
from portal.pages.parts.narrowing import Narrowing
from portal.pages.parts.trend import trend

EVENTS_SHOWN = 6
SHOWN_WHOLE = 100  # categories; of a larger tree, a page shows two levels
MATCHES_SHOWN = 100


@dataclass(frozen=True)
class Branch:
    category: Category
    count: int  # descendants included
    children: list["Branch"]


def _counts(finder: Finder, shown: Iterable[int]) -> dict[int, int]:
    return finder.reader.estimate(everything(), "category", len(finder.tree.paths) + 1, shown)


def branches(finder: Finder, parent: int | None = None) -> dict[str, Any]:
    """The tree below a category, with numbers of documents. Empty retired ones are left out."""
    tree = finder.tree
    levels = DEEPEST if len(tree.categories) <= SHOWN_WHOLE else 2
    shown = (pk for pk, line in tree.lineages.items() if parent in [None, *line][-levels - 1 : -1])
    counts = _counts(finder, [UNFILED, *shown])

    def below(pk: int | None, levels: int) -> list[Branch]:
        return [
            Branch(one, counts.get(one.pk, 0), below(one.pk, levels - 1) if levels > 1 else [])
            for one in tree.children(pk)
            if not one.is_retired or counts.get(one.pk)
        ]

    found = below(parent, levels)
    is_flat = not any(branch.children for branch in found)
    return {"branches": found, "is_flat": is_flat, "unfiled": counts.get(UNFILED, 0)}


def _matches(finder: Finder, text: str) -> dict[str, Any]:
    tree = finder.tree
    found = sorted(tree.search(text), key=lambda pk: pk not in tree.active)
    counts = _counts(finder, found[:MATCHES_SHOWN])
    lineages = ([tree.categories[one] for one in tree.lineages[pk]] for pk in found[:MATCHES_SHOWN])
    matches = [(above, Branch(one, counts.get(one.pk, 0), [])) for *above, one in lineages]
    return {"matches": matches, "more": len(found) - len(matches)}


@corpus_page()
def tree(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, text = Finder(corpus), request.GET.get("name", "").strip()
    context = _matches(finder, text) if text else branches(finder)
    context |= {"name": text, "size": len(finder.tree.categories), "model": published(corpus)}
    return show(request, corpus, "categories/tree.html", **context)


def _related(tree: Tree, pk: int) -> list[Category]:
    """A link shows at both of its ends."""
    linking = (
        other
        for other, one in tree.categories.items()
        if one.see_also and pk in tree.see_also(other)
    )
    return [tree.categories[other] for other in dict.fromkeys([*tree.see_also(pk), *linking])]


@corpus_page()
def category(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    finder = Finder(corpus)
    if (current := finder.tree.current(pk)) is None:
        raise Http404
    if current != pk:  # not for good, as a merge can be undone
        return redirect(reverse("category", args=[corpus.name, current], query=request.GET))
    found = finder.tree.categories[pk]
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
        other_names=[one for one in found.all_names + found.synonyms if one != str(found)],
        is_active=pk in finder.tree.active,
        related=_related(finder.tree, pk),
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


urlpatterns = [
    path("categories/", tree, name="categories"),
    path("categories/<int:pk>/", category, name="category"),
]
