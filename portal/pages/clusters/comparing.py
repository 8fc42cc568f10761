"""Clusterings side by side, and against the categories."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path

from catalog.clusters.comparing import against_categories
from catalog.clusters.models import Kind
from catalog.clusters.outline import Outline
from catalog.corpus.models import Corpus
from catalog.taxonomy.tree import Tree
from portal.pages.clusters.browsing import visible
from portal.pages.page import corpus_page, show

COMPARED, CLASSES, COLUMNS = 10, 15, 30  # clusterings, and the table's size


@corpus_page()
def compare(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    tree, top_level = Tree(corpus), "top" in request.GET
    outlines = map(Outline, visible(request, corpus).exclude(kind=Kind.UNFILED)[:COMPARED])
    rows = [(outline, against_categories(outline, tree, top_level)) for outline in outlines]
    asked = request.GET.get("clustering")
    chosen = next(
        (row for row in rows if str(row[0].clustering.pk) == asked), rows[0] if rows else None
    )
    context: dict[str, Any] = {
        "rows": [(o.clustering, len(o.children[None]), found.figures) for o, found in rows],
        "has_levels": any(tree.parents.values()),
    }
    if chosen and chosen[1].figures:
        context |= {"chosen": chosen[0].clustering} | _table(chosen[0], chosen[1].table, tree)
    return show(request, corpus, "clusters/compare.html", tab="compare", **context)


def _table(outline: Outline, counts: Any, tree: Tree) -> dict[str, Any]:
    """The largest clusters as rows, against the commonest categories."""
    totals: dict[int, int] = {}
    for (category, _), count in counts.items():
        totals[category] = totals.get(category, 0) + count
    classes = sorted(totals, key=lambda pk: -totals[pk])[:CLASSES]
    lines = []
    for one in outline.children[None][:COLUMNS]:
        cells = [counts[pk, one.position] for pk in classes]
        rest = sum(counts[pk, one.position] for pk in totals) - sum(cells)
        peak = max(sum(cells) + rest, 1)
        lines.append(
            (one, [(n, -(-4 * n // peak)) for n in cells + [rest] * (len(totals) > CLASSES)])
        )
    return {
        "classes": [tree.categories[pk] for pk in classes],
        "has_rest": len(totals) > CLASSES,
        "lines": lines,
    }


urlpatterns = [path("clusters/compare/", compare, name="compare-clusterings")]
