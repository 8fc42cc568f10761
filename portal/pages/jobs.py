"""Uploading files, and watching the work that follows."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.intake.errors import BadFile
from catalog.intake.readers import reader_for
from catalog.jobs import queue
from portal.celery import dispatch
from portal.pages.page import Page, corpus_page, show
from portal.pipeline import start_import


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=_("CSV or JSON Lines, plain or gzipped."))
    dates = forms.ChoiceField(
        label=_("Order of dates"),
        required=False,
        choices=[
            ("", _("Tell from the file")),
            ("day-first", _("Day first: 31/12/2026")),
            ("month-first", _("Month first: 12/31/2026")),
        ],
    )
    segment = forms.BooleanField(
        label=_("Split bulletins into their stories"),
        required=False,
        help_text=_("For transcripts and newsletters. A row with a single story stays whole."),
    )

    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        try:
            reader_for(file.name)
        except BadFile as error:
            raise forms.ValidationError(f"{file.name}: {error}.") from None
        return file


@corpus_page(Role.EDITOR)
def upload(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, dates = form.cleaned_data["file"], form.cleaned_data["dates"]
        segment = form.cleaned_data["segment"]
        start_import(corpus, file.name, file, request.user, dates=dates or None, segment=segment)
        dispatch()
        return redirect("jobs", corpus.name)
    return show(request, corpus, "upload/upload.html", form=form)


@corpus_page(Role.EDITOR)
def jobs(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    page = Page.of(request)
    found = page.take(corpus.jobs.select_related("user").order_by("-pk"))
    template = "jobs/list.html" if request.headers.get("HX-Request") else "jobs/jobs.html"
    return show(request, corpus, template, jobs=found, page=page)


@require_POST
@corpus_page(Role.EDITOR)
def cancel(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    get_object_or_404(corpus.jobs, pk=pk)
    queue.cancel(corpus.jobs.filter(pk=pk))
    return redirect("jobs", corpus.name)


@require_POST
@corpus_page(Role.EDITOR)
def resume(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    get_object_or_404(corpus.jobs, pk=pk)
    queue.resume(corpus.jobs.filter(pk=pk))
    dispatch()
    return redirect("jobs", corpus.name)
