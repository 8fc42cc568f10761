"""What people look for: queries grouped by the documents that they led to."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from catalog.clicks.importing import import_log
from catalog.clicks.models import SEVERAL
from catalog.clicks.reading import needs_of
from catalog.corpus.models import Corpus, Role
from catalog.intake.errors import BadFile
from catalog.search.finding import Finder
from portal.pages.page import Page, corpus_page, show
from portal.pages.parts.cards import cards

QUERIES, DOCUMENTS = 12, 4  # of one need


@corpus_page()
def needs(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    page = Page.of(request)
    found = page.take(needs_of(corpus))
    ids = {pk for need in found for pk in need.documents[:DOCUMENTS]}
    card = {one.id: one for one in cards(Finder(corpus), ids)}
    listed = [
        (queries[:QUERIES], [card[pk] for pk in documents[:DOCUMENTS] if pk in card], clicks)
        for queries, documents, clicks in found
    ]
    return show(request, corpus, "search/needs.html", needs=listed, page=page, several=SEVERAL)


class LogForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("CSV, TSV or JSON Lines, plain or gzipped.")
    )
    distinct = forms.BooleanField(
        label=_("Each row without a user is another person"),
        required=False,
        help_text=_("Tick it only if you know so. Else one person's query could be shown to all."),
    )


@corpus_page(Role.EDITOR)
def upload(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Not a job, which would keep the file and the users in it."""
    form = LogForm(request.POST, request.FILES) if request.method == "POST" else LogForm()
    report = None
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            report = import_log(corpus, file.name, file, distinct=form.cleaned_data["distinct"])
        except BadFile as error:
            form.add_error("file", f"{file.name}: {error}.")
    return show(request, corpus, "search/log.html", form=form, report=report, several=SEVERAL)


urlpatterns = [
    path("needs/", needs, name="needs"),
    path("needs/upload/", upload, name="upload-clicks"),
]
