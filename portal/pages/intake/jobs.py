"""Watching the work that goes on, and what can be done about an import afterwards."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.clusters.starting import watchable
from catalog.corpus.models import Corpus, Refusal, Role
from catalog.intake.tally import REPORT
from catalog.jobs import queue
from catalog.jobs.models import State
from portal.ahead import listed_jobs
from portal.celery import dispatch
from portal.changes.undo import CannotUndo
from portal.pages.page import Page, corpus_page, show
from portal.pages.parts.downloads import download
from portal.pipeline import ADVANCE, IMPORT
from portal.undoing import start_undo

MOST_ASIDE = 100  # documents named on the page


def _visible(request: HttpRequest, corpus: Corpus) -> Any:
    return watchable(request.user, listed_jobs(corpus))


def watch(corpus: Corpus) -> HttpResponse:
    """Set the waiting jobs going, and show them."""
    dispatch()
    return redirect("jobs", corpus.name)


@corpus_page(Role.EDITOR)
def jobs(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Of the pipeline's finished rounds only the last is shown, as they would bury the rest."""
    page, rounds = Page.of(request), ADVANCE.jobs(corpus.pk).filter(state=State.DONE)
    listed = _visible(request, corpus).exclude(pk__in=rounds.order_by("-pk").values("pk")[1:])
    found = page.take(listed.select_related("user").order_by("-pk"))
    template = "jobs/list.html" if request.headers.get("HX-Request") else "jobs/jobs.html"
    origins = {job.arguments["origin"]: job for job in found if job.function == IMPORT.function}
    for origin in corpus.imports.filter(pk__in=origins):
        origins[origin.pk].origin = origin
    aside = corpus.set_aside.select_related("document").defer("document__text").order_by("-pk")
    return show(request, corpus, template, jobs=found, page=page, set_aside=aside[:MOST_ASIDE])


@require_POST
@corpus_page(Role.EDITOR)
def cancel(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    get_object_or_404(_visible(request, corpus), pk=pk)
    queue.cancel(corpus.jobs.filter(pk=pk))
    return redirect("jobs", corpus.name)


@require_POST
@corpus_page(Role.EDITOR)
def resume(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    get_object_or_404(_visible(request, corpus), pk=pk)
    queue.resume(corpus.jobs.filter(pk=pk))
    return watch(corpus)


@corpus_page(Role.EDITOR)
def report(request: HttpRequest, corpus: Corpus, pk: int) -> Any:
    job = get_object_or_404(IMPORT.jobs(corpus.pk), pk=pk)
    refused = Refusal.objects.filter(origin=job.arguments["origin"]).order_by("pk")
    rows = refused.values_list(*REPORT).iterator()
    return download(_("%s, refused") % job.subject, "csv", REPORT, rows)


@corpus_page(Role.EDITOR)
def undo_import(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    """Asks first, since it deletes documents for good."""
    job = get_object_or_404(IMPORT.jobs(corpus.pk), pk=pk)
    if request.method != "POST":
        return show(request, corpus, "jobs/undo.html", job=job)
    try:
        start_undo(job, request.user)
    except CannotUndo as error:
        messages.error(request, str(error))
    return watch(corpus)


urlpatterns = [
    path("jobs/", jobs, name="jobs"),
    path("jobs/<int:pk>/cancel/", cancel, name="cancel-job"),
    path("jobs/<int:pk>/resume/", resume, name="resume-job"),
    path("jobs/<int:pk>/report/", report, name="import-report"),
    path("jobs/<int:pk>/undo/", undo_import, name="undo-import"),
]
