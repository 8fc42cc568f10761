"""Comparing methods and settings: start, watch, read, export."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.filing import comparing
from catalog.filing.comparing import COMPARE
from catalog.filing.comparison_csv import command_for, to_csv
from catalog.jobs import queue
from catalog.jobs.models import ACTIVE
from catalog.taxonomy.tree import Tree
from portal.celery import dispatch
from portal.pages.filing.charts import in_percent
from portal.pages.filing.matrix import matrix
from portal.pages.filing.sweeps import SWEEPS, Entry, sweeps_of
from portal.pages.page import corpus_page, show

FEW = 10  # test documents, below which a figure is little more than chance
OPENING = 120  # characters that stand for a document without a title


@corpus_page(Role.EDITOR)
def compare(request: HttpRequest, corpus: Corpus, pk: int | None = None) -> HttpResponse:
    jobs = COMPARE.jobs(corpus.pk).order_by("-pk")
    job = get_object_or_404(jobs, pk=pk) if pk else jobs.first()
    edition = job and job.result.get("edition")
    is_polled = request.headers.get("HX-Request")
    if is_polled and job and request.GET.get("seen") == f"{job.state}-{job.done}":
        return HttpResponse(status=204)
    return show(
        request,
        corpus,
        "filing/compare_results.html" if is_polled else "filing/compare.html",
        job=job,
        sweeps=sweeps_of(job) if job else [],
        is_outdated=edition and edition != comparing.edition_of(corpus),
        others=jobs.exclude(pk=job.pk).defer("result")[: comparing.KEPT] if job else [],
    )


@require_POST
@corpus_page(Role.EDITOR)
def start(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if not COMPARE.jobs(corpus.pk).filter(state__in=ACTIVE).exists():
        COMPARE.request(corpus.pk, request.user)
        dispatch()
    return redirect("compare", corpus.name)


@require_POST
@corpus_page(Role.EDITOR)
def stop(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    queue.cancel(COMPARE.jobs(corpus.pk))
    return redirect("compare", corpus.name)


@corpus_page(Role.EDITOR)
def export(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    job = get_object_or_404(COMPARE.jobs(corpus.pk), pk=pk)
    response = HttpResponse(to_csv(job), content_type="text/csv; charset=utf-8")
    name = f"{corpus.name}-comparison-{pk}.csv"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@corpus_page(Role.EDITOR)
def run(request: HttpRequest, corpus: Corpus, pk: int, number: int) -> HttpResponse:
    job = get_object_or_404(COMPARE.jobs(corpus.pk), pk=pk)
    runs = job.result.get("runs", [])
    if number >= len(runs) or "error" in runs[number]:
        raise Http404
    report, tree = comparing.report_of(job, number), Tree(corpus)
    suspects = report["likely_wrong_labels"]
    documents = corpus.documents.in_bulk([row["id"] for row in suspects])
    categories = sorted(report["categories"], key=lambda row: -row["documents"])
    return show(
        request,
        corpus,
        "filing/compare_run.html",
        job=job,
        entry=Entry(job, number, runs[number]),
        sweep=SWEEPS[runs[number]["sweep"]],
        categories=[in_percent(row) | {"found": tree.find(row["category"])} for row in categories],
        languages=list(map(in_percent, report["languages"])),
        matrix=matrix(report["confusion"]),
        suspects=[
            in_percent(row) | {"title": document.title or document.text[:OPENING]}
            for row in suspects
            if (document := documents.get(row["id"]))
        ],
        command=command_for(job, runs[number]),
        few=FEW,
    )


urlpatterns = [
    path("compare/", compare, name="compare"),
    path("compare/start/", start, name="start-comparison"),
    path("compare/stop/", stop, name="stop-comparison"),
    path("compare/<int:pk>/", compare, name="comparison"),
    path("compare/<int:pk>/csv/", export, name="export-comparison"),
    path("compare/<int:pk>/runs/<int:number>/", run, name="comparison-run"),
]
