"""The ranked topics, one topic, and the first stories."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from tantivy import Query

from catalog.corpus.access import has_role
from catalog.corpus.models import Corpus, Role
from catalog.search.finding import Finder
from catalog.topics import editing
from catalog.topics.digest import digest_of, groups_of
from catalog.topics.models import Report
from catalog.topics.ranking import ranked
from engine.search.index import after, all_of, between, everything, having
from portal.accounts.visits import last_seen
from portal.pages.page import PAGE_SIZE, Page, corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.parts.groups import Group, groups, largest_events, recent_period
from portal.pages.parts.narrowing import Narrowing
from portal.pages.parts.trend import trend

RELATED, CHOICES = 4, 12


def faces(finder: Finder, topics: list[int], *scope: Query) -> dict[int, Group]:
    """Each topic as its most reported event within the scope."""
    largest = (largest_events(finder, all_of([having("topic", pk), *scope]), 1) for pk in topics)
    found = groups(finder, (event for events in largest for event in events), *scope)
    return {group.topic: group for group in found}


@corpus_page()
def topics(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, page = Finder(corpus), Page.of(request)
    narrowing, seen = Narrowing(request, finder), None
    if request.user.pk:
        newest = finder.reader.highest("id", everything()) or 0
        seen = after(last_seen(request.user.pk, corpus, newest))
    only_new = seen if "new" in request.GET else None
    period = narrowing.period
    if not period and not only_new and "ever" not in request.GET:
        period = recent_period(finder, narrowing.timeless, PAGE_SIZE // 2)
    shown = page.take(ranked(finder, narrowing.timeless, period, only_new))
    scope = all_of([narrowing.timeless, *([between(*period)] if period else [])])
    ids = [one.topic for one in shown]
    fresh = all_of([seen, having("is_copy", 0)]) if seen else Query.empty_query()
    arrived = finder.reader.tally(all_of([fresh, having("topic", *ids)]), "topic", PAGE_SIZE)
    face = faces(finder, ids, scope)
    return show(
        request,
        corpus,
        "events/topics.html",
        topics=[
            (one, face[one.topic], arrived.get(one.topic)) for one in shown if one.topic in face
        ],
        period=None if narrowing.period else period,
        arrived=finder.reader.count_roughly(fresh),
        only_new=only_new,
        page=page,
        narrowing=narrowing,
        facets=narrowing.facets(scope),
    )


@corpus_page()
def topic(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found, page = get_object_or_404(corpus.topics, pk=pk), Page.of(request)
    if found.merged_into_id:
        return redirect("topic", corpus.name, editing.current(found).pk)
    finder, scope, live = Finder(corpus), having("topic", pk), found.events.filter(merged_into=None)
    timeline = groups(finder, page.take(live.order_by("day", "pk").values_list("pk", flat=True)))
    first = next(iter(cards(finder, finder.reader.find(scope, 1, "oldest").values())), None)
    originals = all_of([scope, having("is_copy", 0)])
    reports, sources = finder.reader.variety(originals, "topic", "source", 1).get(pk, (0, 0))
    is_editor = has_role(request.user, corpus, Role.EDITOR)
    since = first.published.date() if first and first.published else None
    return show(
        request,
        corpus,
        "events/topic.html",
        topic=found,
        timeline=sorted(timeline, key=lambda g: (not g.lead.published, g.lead.published or 0)),
        first=first,
        events=live.count(),
        reports=reports,
        sources=sources,
        trend=trend(finder, scope),
        page=page,
        **_in_brief(finder, scope, since, is_editor),
    )


def _in_brief(finder: Finder, scope: Query, since: date | None, is_editor: bool) -> dict[str, Any]:
    if not (read := digest_of(finder, scope)):
        return {}
    ids, digest = read
    card = {one.id: one for one in cards(finder, ids)}
    alike = all_of([finder.evaluator.sharing(digest.terms, share=0.4)], [scope])
    earlier = all_of([alike, between(date.min, since - timedelta(1))]) if since else alike
    loosely = all_of([finder.evaluator.sharing(digest.terms, share=0)], [scope])
    return {
        "digest": digest,
        "headline": card.get(ids[digest.headline]),
        "summary": [(sentence, card.get(ids[row])) for row, sentence in digest.summary],
        "related": faces(finder, groups_of(finder, earlier, "topic")[:RELATED]).values(),
        "choices": [
            (group.topic, group.topic_title or group.lead.headline, group.lead.published)
            for group in faces(
                finder, groups_of(finder, loosely, "topic")[: CHOICES * is_editor]
            ).values()
        ],
    }


@corpus_page()
def first_stories(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder, page = Finder(corpus), Page.of(request)
    narrowing = Narrowing(request, finder)
    future = [between(finder.today + timedelta(1), date.max)] if finder.today else []
    scope = all_of([having("is_first", 1), narrowing.query], future)
    results = finder.search("", scope, start=page.start, size=PAGE_SIZE, order="newest")
    page.has_more = results.has_more
    reports = (
        Report.objects.select_related("nearest").defer("nearest__centroid").in_bulk(results.matches)
    )
    nearest = {pk: editing.current(one.nearest).pk for pk, one in reports.items() if one.nearest}
    group = {one.id: one for one in groups(finder, set(nearest.values()))}
    stories = [
        (card, reports[card.id], group.get(nearest.get(card.id, 0)))
        for card in cards(finder, [pk for pk in results.matches if pk in reports])
    ]
    context = {"page": page, "narrowing": narrowing, "facets": narrowing.facets(scope)}
    return show(request, corpus, "events/new.html", stories=stories, **context)


urlpatterns = [
    path("topics/", topics, name="topics"),
    path("topics/new/", first_stories, name="first-stories"),
    path("topics/<int:pk>/", topic, name="topic"),
]
