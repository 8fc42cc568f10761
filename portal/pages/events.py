"""The list of events, one event, and a topic's timeline."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.index import all_of, having
from portal.pages.cards import cards
from portal.pages.groups import groups, largest_events
from portal.pages.narrowing import Narrowing
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.trend import trend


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
    found, finder, page = get_object_or_404(corpus.events, pk=pk), Finder(corpus), Page.of(request)
    results = finder.search(
        "", having("event", pk), start=page.start, size=PAGE_SIZE, order="oldest"
    )
    page.has_more = results.has_more
    return show(
        request,
        corpus,
        "events/event.html",
        topic=found.topic_id,
        siblings=found.topic.events.count(),
        group=next(iter(groups(finder, [pk])), None),
        cards=cards(finder, results.matches),
        page=page,
    )


@corpus_page()
def topic(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, finder, page = get_object_or_404(corpus.topics, pk=pk), Finder(corpus), Page.of(request)
    scope = having("topic", pk)
    timeline = groups(
        finder, page.take(found.events.order_by("day", "pk").values_list("pk", flat=True))
    )
    return show(
        request,
        corpus,
        "events/topic.html",
        topic=found,
        main=next(iter(groups(finder, largest_events(finder, scope, 1))), None),
        timeline=sorted(
            timeline, key=lambda group: (not group.lead.published, group.lead.published or 0)
        ),
        events=found.events.count(),
        total=finder.reader.count(all_of([scope, having("is_copy", 0)])),
        trend=trend(finder, scope),
        page=page,
    )
