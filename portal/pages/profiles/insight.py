"""Looking into a profile: what it has learned, how well it does, and why."""

import math
import re
from contextlib import suppress
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from portal.ids import asked_row
from portal.pages.page import corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.profiles.profiles import owned, reporting, visible
from portal.profiles import editing, record, why
from portal.profiles.past import Past

FOR, AGAINST, REASONS, CANDIDATES = 20, 10, 8, 5  # how many are shown
TELLING = 1.0  # log odds; a word that adds less to a score gets no full bar
EAGERNESS = {
    -2: gettext_lazy("Far fewer"),
    -1: gettext_lazy("Fewer"),
    0: gettext_lazy("As it sees fit"),
    1: gettext_lazy("More"),
    2: gettext_lazy("Far more"),
}


def _bars(words: list[Any], most: int, sign: int, peak: float = 0) -> list[tuple[Any, int]]:
    """The strongest words of one sign, each with its percentage of the strongest of all."""
    peak = max([peak, *(abs(word.weight) for word in words)])
    chosen = [word for word in words if word.weight * sign > 0][:most]
    return [(word, math.ceil(100 * abs(word.weight) / peak)) for word in chosen]


@login_required
@corpus_page()
def learned(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile, finder = visible(request, corpus, pk), Finder(corpus)
    past = Past(profile, editing.learned_of(profile), Finder(corpus, finder.reader))
    missed = record.missed(past) if past.weights is not None else None
    return show(
        request,
        corpus,
        "profiles/learned.html",
        profile=profile,
        tab="learned",
        is_owner=profile.user_id == request.user.pk,
        sides=[
            (_("For"), _bars(past.words, FOR, 1)),
            (_("Against"), _bars(past.words, AGAINST, -1)),
        ],
        levels=EAGERNESS.items(),
        eagerness=profile.options.get("eagerness", 0),
        steps=record.precision(profile),
        missed=missed,
        cards=cards(finder, missed.offered if missed else []),
    )


@require_POST
@login_required
@corpus_page()
def tune(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile, given = owned(request, corpus, pk), request.POST
    if given.get("eagerness") in [str(level) for level in EAGERNESS]:
        profile.options["eagerness"] = int(given["eagerness"])
    with reporting(request):
        for action in given.keys() & {"pin", "strike", "release"}:
            editing.mark_word(profile, action, given.get("word", ""), given.get("term", ""))
        editing.save(profile)
    return redirect("learned", corpus.name, pk)


@login_required
@corpus_page()
def explain(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    """For a document's number; or for an address, an id or a headline that the reader typed."""
    profile, finder = visible(request, corpus, pk), Finder(corpus)
    asked = request.GET.get("about", "").replace("\0", " ").strip()[:2000]
    context: dict[str, Any] = {"asked": asked, "is_address": "/" in asked and " " not in asked}
    document = asked_row(request, "document", corpus.documents)
    document = document or (asked and why.located(finder, asked))
    if not document and not context["is_address"]:
        with suppress(QueryError):
            plain = re.sub(r"[\W_]+", " ", asked).lower()  # a headline has no operators
            found = finder.search(plain, size=CANDIDATES if asked else 0)
            context["candidates"] = cards(finder, found.matches + found.partial_matches)
    if document:
        reason = why.explain(profile, document, Finder.of_stored(corpus, [document.pk]))
        if reason.fits_query:
            finder.evaluator.matching(profile.query)  # for the highlights
        score = reason.verdict and reason.verdict.score
        context |= {
            "why": reason,
            "card": cards(finder, [document.pk])[0],
            "odds": score and math.exp(min(abs(score.value), 20)),
            "level": score and round(100 / (1 + math.exp(-max(min(score.value, 20), -20) / 2))),
            "sides": [
                (_("For"), _bars(reason.words, REASONS, 1, TELLING)),
                (_("Against"), _bars(reason.words, REASONS, -1, TELLING)),
            ],
        }
    context |= {"profile": profile, "tab": "why", "is_owner": profile.user_id == request.user.pk}
    return show(request, corpus, "profiles/why.html", **context)


urlpatterns = [
    path("profiles/<int:pk>/learned/", learned, name="learned"),
    path("profiles/<int:pk>/tune/", tune, name="tune-profile"),
    path("profiles/<int:pk>/why/", explain, name="why-delivered"),
]
