"""Any list of documents as a file."""

import tempfile
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from catalog.clusters.outline import Outline
from catalog.corpus.models import Corpus
from catalog.export.formats import WRITERS
from catalog.search.finding import Finder
from catalog.search.index import Index
from engine.search.index import having
from engine.search.query import QueryError
from portal.ids import asked_id, id_of
from portal.pages.clusters.browsing import cluster_of
from portal.pages.page import corpus_page, show
from portal.pages.parts.downloads import attachment
from portal.pages.profiles.profiles import visible
from portal.pages.search.grouping import grouped
from portal.pages.search.inquiry import Inquiry
from portal.pages.tags import number
from portal.profiles import inbox
from portal.profiles.models import Match, Saved

MOST = 100_000  # documents, which take about as long as a proxy will wait


def _listed(request: HttpRequest, corpus: Corpus) -> list[int]:
    """All the pages of the list that the address describes, in its order."""
    asked, user = request.GET, [request.user.pk]
    if "saved" in asked:
        saved = Saved.objects.filter(user__in=user, document__corpus=corpus).order_by("-pk")
        return list(saved.values_list("document", flat=True))
    if "profile" in asked:
        matches: Any = Match.objects.of(request.user, corpus)
        if pk := asked_id(request, "profile"):
            matches = visible(request, corpus, pk).matches.all()
        ordered = inbox.ordered(inbox.narrowed(matches, asked), "newest" not in asked)
        return list(dict.fromkeys(match.document_id for match in ordered))
    if "cluster" in asked:
        found = cluster_of(request, corpus, id_of(asked.get("clustering")), id_of(asked["cluster"]))
        return list(
            Outline(found.clustering).members(found.position).values_list("document", flat=True)
        )
    limits = [having("event", id_of(asked["event"]))] if "event" in asked else []
    limits += [having("is_first", 1)] * ("first" in asked)
    finder = Finder(corpus, Index(corpus).reader(wait=True))
    inquiry = Inquiry(request, finder, *limits)
    every = finder.reader.ids(inquiry.query, MOST + 1)  # copies too
    if not inquiry.text or len(every) > MOST:
        return every
    results = inquiry.results(0, max(len(every), 1))
    chosen = "group" in asked and grouped(request, finder, inquiry.text, results.top).chosen
    return chosen or list(dict.fromkeys([*results.matches, *every]))


@login_required
@corpus_page()
def export(request: HttpRequest, corpus: Corpus, format: str) -> Any:
    if format not in WRITERS:
        raise Http404
    try:
        ids = _listed(request, corpus)
    except QueryError as error:
        return show(request, corpus, "search/search.html", q=request.GET["q"], error=error)
    if len(ids) > MOST:
        advice = _(
            "A download holds up to %(most)s documents. Narrow the list, as by period. The API and "
            "the command “galpi export” give any number."
        )
        messages.error(request, advice % {"most": number(MOST)})
        return redirect(reverse("search", args=[corpus.name], query=request.GET))
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    WRITERS[format](corpus, file, ids)
    return attachment(f"{corpus.name} {request.GET.get('q', '')}", format, file)


urlpatterns = [path("export.<slug:format>", export, name="export")]
