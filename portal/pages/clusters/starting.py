"""Asking for a clustering, and waiting for it."""

from datetime import date
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext_lazy

from catalog.clusters import starting
from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Kind
from catalog.corpus.models import Corpus
from catalog.jobs.models import State
from catalog.search.finding import Finder
from engine.cluster.settings import METHODS, BadSetting, Settings
from engine.search.index import all_of, having
from engine.search.query import QueryError
from portal.celery import dispatch
from portal.pages.page import corpus_page, show
from portal.pages.parts.narrowing import Narrowing
from portal.pages.parts.option_fields import fields_for, mark
from portal.pages.tags import language_name


class ClusteringForm(forms.Form):
    clusters = forms.IntegerField(
        label=gettext_lazy("Number of clusters"),
        help_text=gettext_lazy("Leave it empty, and Galpi chooses."),
        min_value=1,
        required=False,
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields |= fields_for(Settings, "clusters")

    def clean(self) -> dict[str, Any]:
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in ("", None)
        }
        try:
            return Settings.of(given).options()
        except BadSetting as error:
            mark(self, error)
            return {}


@login_required
@corpus_page()
def new(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Of what the address narrows the corpus to. Only editors cluster the whole."""
    finder, text = Finder(corpus), request.GET.get("q", "").replace("\0", " ").strip()
    narrowing, form = Narrowing(request, finder), ClusteringForm(request.POST or None)
    scope = {k: str(v) if isinstance(v, date) else v for k, v in narrowing.chosen.items()}
    scope |= {"q": text} if text else {}
    may_start = starting.may_start(request.user, corpus, scope)
    title = starting.title_of(scope, finder.tree, language_name)
    context = {"q": text, "narrowing": narrowing, "title": title, "tab": "new"}
    try:
        query = finder.matching(text, narrowing.query)
    except QueryError as error:
        return show(request, corpus, "search/search.html", q=text, error=error)
    if form.is_valid():
        if not may_start:
            raise PermissionDenied
        job = starting.start(request.user, corpus, form.cleaned_data, scope, title)
        dispatch()
        return redirect("await-clustering", corpus.name, job.pk)
    total = finder.reader.count(all_of([query, having("is_copy", 0)]))
    methods = [(one, Settings.of({"method": name}).most) for name, one in METHODS.items()]
    return show(
        request,
        corpus,
        "clusters/new.html",
        form=form,
        total=total,
        may_start=may_start,
        facets=narrowing.facets(query),
        methods=methods,
        **context,
    )


@login_required
@corpus_page()
def wait(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    job = get_object_or_404(starting.watchable(request.user, CLUSTER.jobs(corpus.pk)), pk=pk)
    if job.state != State.DONE:
        return show(request, corpus, "clusters/waiting.html", job=job, tab="new")
    if job.arguments.get("kind") == Kind.UNFILED:
        return redirect("proposals", corpus.name)
    return redirect("clustering", corpus.name, job.result["clustering"])


urlpatterns = [
    path("clusters/new/", new, name="new-clustering"),
    path("clusters/jobs/<int:pk>/", wait, name="await-clustering"),
]
