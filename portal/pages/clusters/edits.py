"""Naming clusters, pairing documents, and making categories of clusters and proposals."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from catalog.clusters import proposals as proposing
from catalog.clusters.models import Clustering, Kind
from catalog.clusters.outline import Outline
from catalog.corpus.access import has_role
from catalog.corpus.models import Corpus, Role
from catalog.search.finding import Finder
from catalog.taxonomy.tree import LONGEST_NAME
from portal.celery import dispatch
from portal.changes import clusters as changes
from portal.ids import ids_among
from portal.pages.clusters.browsing import cluster_of
from portal.pages.page import corpus_page, next_address, offer_undo, show
from portal.pages.parts.cards import cards
from portal.pipeline import ADVANCE

EXAMPLES = 20  # offered as a new category's first labels
PROPOSALS, SHOWN = 12, 3


@require_POST
@login_required
@corpus_page()
def rename(request: HttpRequest, corpus: Corpus, pk: int, number: int) -> HttpResponse:
    """An empty name brings Galpi's own back."""
    cluster = cluster_of(request, corpus, pk, number)
    if cluster.clustering.kind != Kind.PART and not has_role(request.user, corpus, Role.EDITOR):
        raise PermissionDenied
    name = " ".join(request.POST.get("name", "").replace("\0", " ").split())[:LONGEST_NAME]
    if edit := changes.amend(request.user, cluster, given_name=name):
        offer_undo(request, edit)
    return redirect("cluster", corpus.name, pk, number)


@require_POST
@corpus_page(Role.EDITOR)
def pair(request: HttpRequest, corpus: Corpus, first: int, second: int) -> HttpResponse:
    documents = [get_object_or_404(corpus.documents, pk=pk) for pk in (first, second)]
    if documents[0].original_id == documents[1].original_id:
        messages.error(request, _("Copies always share their cluster."))
    else:
        try:
            offer_undo(request, changes.pair(request.user, documents, "together" in request.POST))
        except ValidationError as error:
            messages.error(request, error.messages[0])
        dispatch()
    return redirect(next_address(request, reverse("clusters", args=[corpus.name])))


class CategoryForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    parent = forms.TypedChoiceField(
        label=gettext_lazy("Within"), coerce=int, required=False, empty_value=None
    )

    def __init__(self, data: Any, finder: Finder, **initial: Any) -> None:
        super().__init__(data, initial=initial)
        paths = [(pk, path) for pk, path in finder.tree.paths.items() if pk in finder.tree.active]
        self.fields["parent"].choices = [("", _("The top level")), *paths]  # type: ignore[attr-defined]


@corpus_page(Role.EDITOR)
def make_category(request: HttpRequest, corpus: Corpus, pk: int, number: int) -> HttpResponse:
    cluster, finder = cluster_of(request, corpus, pk, number), Finder(corpus)
    examples = Outline(cluster.clustering).typical(cluster.position, EXAMPLES)
    parent = proposing.parent_for(finder.tree, examples)
    form = CategoryForm(request.POST or None, finder, name=str(cluster), parent=parent)
    ticked = ids_among(request.POST.getlist("example"))
    if form.is_valid():
        documents = list(corpus.documents.filter(pk__in=ticked))
        try:
            made, edit = changes.make_category(
                request.user, corpus, examples=documents, **form.cleaned_data
            )
        except ValidationError as error:
            form.add_error("name", error)
        else:
            offer_undo(request, edit)
            ADVANCE.request(corpus.pk, request.user)
            dispatch()
            return redirect("category", corpus.name, made)
    shown = [(card, card.id in ticked or not form.is_bound) for card in cards(finder, examples)]
    return show(
        request, corpus, "clusters/category.html", cluster=cluster, form=form, examples=shown
    )


@corpus_page(Role.EDITOR)
def proposals(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        job = proposing.request(corpus, request.user)
        dispatch()
        return redirect("await-clustering", corpus.name, job.pk)
    finder, latest = Finder(corpus), Clustering.objects.current(corpus, Kind.UNFILED)
    found = proposing.proposals(Outline(latest), finder.tree, PROPOSALS) if latest else []
    card = {c.id: c for c in cards(finder, (pk for one in found for pk in one.examples[:SHOWN]))}
    rows = [
        (
            one,
            finder.tree.paths.get(one.parent or 0),
            [card[pk] for pk in one.examples[:SHOWN] if pk in card],
        )
        for one in found
    ]
    return show(
        request, corpus, "clusters/proposals.html", clustering=latest, rows=rows, tab="proposals"
    )


@require_POST
@corpus_page(Role.EDITOR)
def dismiss(request: HttpRequest, corpus: Corpus, pk: int, number: int) -> HttpResponse:
    if edit := changes.amend(
        request.user, cluster_of(request, corpus, pk, number), is_dismissed=True
    ):
        offer_undo(request, edit)
    return redirect("proposals", corpus.name)


urlpatterns = [
    path("clusters/proposals/", proposals, name="proposals"),
    path("clusters/pairs/<int:first>/<int:second>/", pair, name="pair"),
    path("clusters/<int:pk>/<int:number>/rename/", rename, name="rename-cluster"),
    path("clusters/<int:pk>/<int:number>/category/", make_category, name="make-category"),
    path("clusters/<int:pk>/<int:number>/dismiss/", dismiss, name="dismiss-proposal"),
]
