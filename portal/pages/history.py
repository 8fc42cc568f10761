"""Editors' corrections, and taking them back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from portal.changes import undo as undo_log
from portal.pages.page import Page, corpus_page, next_address, show


@corpus_page(Role.EDITOR)
def history(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    page = Page.of(request)
    edits = page.take(corpus.edits.select_related("user").order_by("-pk"))
    return show(request, corpus, "history/history.html", edits=edits, page=page)


@require_POST
@corpus_page(Role.EDITOR)
def undo(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    edit = get_object_or_404(corpus.edits, pk=pk)
    try:
        undo_log.undo(edit)
        messages.success(request, _("Undone: %s") % edit.wording)
    except undo_log.CannotUndo as error:
        messages.error(request, str(error))
    return redirect(next_address(request, reverse("history", args=[corpus.name])))


urlpatterns = [
    path("history/", history, name="history"),
    path("history/<int:pk>/undo/", undo, name="undo"),
]
