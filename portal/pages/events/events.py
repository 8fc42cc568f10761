"""The list of events, and one event."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from catalog.topics import editing
from catalog.topics.digest import digest_of, groups_of
from engine.search.index import all_of, having
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.parts.groups import coverage, groups, largest_events
from portal.pages.parts.narrowing import Narrowing
from portal.pages.parts.trend import trend

CHOICES = 12


@corpus_page()
def events(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, page = Finder(corpus), Page.of(request)
    narrowing = Narrowing(request, finder)
    largest = page.take(largest_events(finder, narrowing.query, page.needed))
    return show(
        request,
        corpus,
        "events/events.html",
        groups=groups(finder, largest, narrowing.query),
        trend=trend(finder, narrowing.query),
        page=page,
        narrowing=narrowing,
        facets=narrowing.facets(narrowing.query),
    )


@corpus_page()
def event(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, page = get_object_or_404(corpus.events, pk=pk), Page.of(request)
    if found.merged_into_id:
        return redirect("event", corpus.name, editing.current(found).pk)
    finder, scope = Finder(corpus), having("event", pk)
    results = finder.search("", scope, start=page.start, size=PAGE_SIZE, order="oldest")
    page.has_more = results.has_more
    shown, similar = cards(finder, results.matches), []
    if read := digest_of(finder, scope):
        alike = all_of([finder.evaluator.sharing(read[1].terms, share=0.2)], [scope])
        similar = groups(finder, groups_of(finder, alike, "event")[:CHOICES])
    return show(
        request,
        corpus,
        "events/event.html",
        event=found,
        siblings=found.topic.events.filter(merged_into=None).count(),
        group=next(iter(groups(finder, [pk])), None),
        coverage=coverage(finder, pk),
        cards=shown,
        similar=similar,
        choices=[(one.id, one.title or one.lead.headline, one.lead.published) for one in similar],
        page=page,
    )


urlpatterns = [
    path("events/", events, name="events"),
    path("events/<int:pk>/", event, name="event"),
]
