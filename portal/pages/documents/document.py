"""A document, and its labels."""

from contextlib import suppress

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.clicks import recording
from catalog.corpus.models import Corpus, Document, Role
from catalog.search import abroad
from catalog.search.finding import Finder
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from catalog.topics.models import Report
from engine.search.index import having
from engine.search.query import QueryError
from portal.changes import documents, labelling
from portal.pages.page import corpus_page, offer_undo, show
from portal.pages.parts.cards import cards, highlights, marked, paragraphs, text_of
from portal.pages.parts.groups import groups
from portal.profiles.models import Match

SIMILAR, COPIES = 5, 50
ABROAD = 2  # similar documents in each other language


def _follow_search(request: HttpRequest, marker: Finder, found: Document) -> None:
    """Have the query's words highlighted, and log the click on a result.

    Following a link that someone sent is no use of their query, and visitors cannot be told apart.
    """
    if not (text := request.GET.get("q", "").strip()):
        return
    if not marker.reader.among(marker.matching(text), [found.pk]):
        marker.evaluator.partly_matching(text)
    came_from = request.headers.get("Referer", "").partition("?")[0]
    if (
        came_from.endswith(reverse("search", args=[marker.corpus.name]))
        and request.user.is_authenticated
    ):
        recording.record(text, found, request.user.pk)


@corpus_page()
def document(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found = get_object_or_404(
        corpus.documents.select_related("analysis", "origin", "set_aside"), pk=pk
    )
    finder = Finder(corpus)
    marker = Finder(corpus, finder.reader)  # so that only this document is highlighted
    analysis, report = getattr(found, "analysis", None), Report.objects.filter(pk=pk).first()
    text = text_of(found)
    with suppress(QueryError):
        _follow_search(request, marker, found)
    in_title, in_text = highlights(marker, {pk: text})
    same = corpus.documents.filter(Q(pk=found.original_id) | Q(duplicate_of=found.original_id))
    own_event = [having("event", report.event_id)] if report else []
    if request.user.is_authenticated:
        unread = Match.objects.filter(profile__user=request.user, document__in=same, is_read=False)
        if unread.exists():
            unread.update(is_read=True)
    standing, paths = standings(finder.tree, [pk])[pk], finder.tree.paths
    confidence = {one.category: one.confidence for one in standing.suggested}
    return show(
        request,
        corpus,
        "documents/document.html",
        document=found,
        abroad=cards(finder, abroad.similar(finder, found, ABROAD)),
        is_saved=found.saves.filter(user__in=[request.user.pk]).exists(),
        language=text.language,
        metadata=list(found.metadata.items()),
        title=marked(text.title, in_title),
        paragraphs=paragraphs(marked(text.text, in_text), text.text),
        filed=[(c, paths[c], c in standing.yes, confidence.get(c)) for c in standing.categories],
        suggested=[
            (c, paths[c], sure) for c, sure in confidence.items() if c not in standing.categories
        ],
        rejected=[(c, paths[c]) for c in standing.no],
        choices=[
            item
            for item in paths.items()
            if item[0] in finder.tree.active and item[0] not in standing.categories
        ],
        group=next(iter(groups(finder, [report.event_id] if report else [])), None),
        similar=cards(finder, finder.similar(found, SIMILAR, *own_event) if analysis else []),
        copies=same.exclude(pk=pk).order_by("sequence").defer("text")[:COPIES],
    )


class LabelForm(forms.Form):
    category = forms.IntegerField()
    verdict = forms.ChoiceField(choices=[("yes", "yes"), ("no", "no")])


@require_POST
@corpus_page(Role.EDITOR)
def label(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, form = get_object_or_404(corpus.documents, pk=pk), LabelForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(_("Choose a category, and yes or no."))
    category = get_object_or_404(
        corpus.categories, pk=Tree(corpus).current(form.cleaned_data["category"])
    )
    edit = labelling.label(request.user, found, category, form.cleaned_data["verdict"] == "yes")
    offer_undo(request, edit)
    return redirect("document", corpus.name, pk)


@corpus_page(Role.EDITOR)
def delete(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found = get_object_or_404(corpus.documents, pk=pk)
    copies = corpus.documents.filter(duplicate_of=found.original_id).exclude(pk=pk)
    others = {found.original_id, *copies.values_list("pk", flat=True)} - {pk}
    if request.method != "POST":
        return show(request, corpus, "documents/delete.html", document=found, copies=len(others))
    documents.delete(corpus, [pk, *(others if "copies" in request.POST else [])])
    messages.success(request, _("Deleted “%s”.") % str(found)[:100])
    return redirect("search", corpus.name)


urlpatterns = [
    path("documents/<int:pk>/", document, name="document"),
    path("documents/<int:pk>/label/", label, name="label"),
    path("documents/<int:pk>/delete/", delete, name="delete-document"),
]
