"""Browsing a clustering, from its top down to its documents."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Cluster, Clustering, Kind, Placement
from catalog.clusters.outline import Outline
from catalog.corpus.models import Corpus
from catalog.jobs.models import ACTIVE
from catalog.search.finding import Finder
from portal.pages.clusters import charts
from portal.pages.page import Page, corpus_page, show
from portal.pages.parts.cards import cards

TYPICAL = 2  # documents under each cluster in a list
EXAMPLES = 8  # that a profile starts from


def visible(request: HttpRequest, corpus: Corpus) -> Any:
    return Clustering.objects.visible_to(request.user).filter(corpus=corpus)


def cluster_of(request: HttpRequest, corpus: Corpus, pk: int, number: int) -> Cluster:
    return get_object_or_404(
        get_object_or_404(visible(request, corpus), pk=pk).clusters, number=number
    )


def _listed(outline: Outline, finder: Finder, clusters: list[Cluster]) -> list[tuple[Any, ...]]:
    largest = [max(outline.leaves(one.position), key=outline.sizes.__getitem__) for one in clusters]
    typical = outline.closest(largest, TYPICAL)
    card = {one.id: one for one in cards(finder, (pk for ids in typical for pk in ids))}
    return [
        (one, outline.sizes[one.position], [card[pk] for pk in ids if pk in card])
        for one, ids in zip(clusters, typical, strict=True)
    ]


@corpus_page()
def browse(
    request: HttpRequest, corpus: Corpus, pk: int | None = None, number: int | None = None
) -> HttpResponse:
    others = visible(request, corpus).exclude(kind=Kind.UNFILED)
    latest = Clustering.objects.current(corpus)
    found = visible(request, corpus).filter(pk=pk).first() if pk else latest
    if pk and not found:  # it has made way for later ones, in which the cluster may live on
        if not (latest and latest.pk > pk and latest.clusters.filter(number=number or 0).exists()):
            raise Http404
        return redirect("cluster", corpus.name, latest.pk, number)
    running = CLUSTER.jobs(corpus.pk).filter(state__in=ACTIVE).exclude(arguments__has_key="scope")
    context: dict[str, Any] = {
        "others": others[:20],
        "is_running": running.exists(),
        "tab": "browse",
    }
    if not (found and found.placements.exists()):
        return show(request, corpus, "clusters/none.html", **context)
    outline, finder, page = Outline(found), Finder(corpus), Page.of(request)
    cluster = next((one for one in outline.clusters.values() if one.number == number), None)
    if number is not None and not (cluster and outline.sizes[cluster.position]):
        raise Http404
    position = cluster.position if cluster else None
    children = outline.filled(position)
    views = ["treemap", "map", "dendrogram", "documents"] if children else ["documents", "map"]
    view = request.GET.get("view") if request.GET.get("view") in [*views, "outliers"] else views[0]
    if view in ("documents", "outliers"):
        members = found.placements.filter(leaf=None).order_by("-document")
        members = outline.members(position) if view == "documents" else members
        places = page.take(members.values_list("pk", flat=True))  # the index has only these
        documents = dict(Placement.objects.filter(pk__in=places).values_list("pk", "document"))
        context["cards"] = cards(finder, filter(None, map(documents.get, places)))
    else:
        context["listed"] = _listed(outline, finder, page.take(children))
        if view == "treemap":
            screens = charts.SCREENS.items()
            context["treemaps"] = {k: charts.treemap(outline, position, v) for k, v in screens}
        else:
            context["chart"] = (charts.chart if view == "map" else charts.dendrogram)(
                outline, cluster
            )
    context |= {
        "clustering": found,
        "cluster": cluster,
        "above": outline.lineage(position)[:-1],
        "size": outline.sizes[position]
        if cluster
        else sum(outline.sizes[c.position] for c in children),
        "outliers": outline.sizes[None],
        "children": len(children),
        "examples": outline.typical(position, EXAMPLES) if cluster else [],
        "is_own": found.kind == Kind.PART,
    }
    return show(
        request, corpus, "clusters/browse.html", views=views, view=view, page=page, **context
    )


urlpatterns = [
    path("clusters/", browse, name="clusters"),
    path("clusters/<int:pk>/", browse, name="clustering"),
    path("clusters/<int:pk>/<int:number>/", browse, name="cluster"),
]
