"""Events and topics. The list of documents gives the members of each."""

from datetime import date
from typing import Any

from ninja import Query
from pydantic import BaseModel, Field

from catalog.export.rows import id_of
from catalog.search.finding import Finder
from catalog.topics import editing
from catalog.topics.ranking import largest_events, ranked
from engine.search.index import all_of, having
from portal.api.access import ANYONE, Call
from portal.api.narrowing import Narrowing
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Number, one

router = Routes("Events and topics")


class Groups(Paging, Narrowing):
    pass


class Topic(BaseModel):
    id: int
    title: str = Field(description="An editor's, or else that of its first story.")
    first_story: str | int | None = Field(description="A document's id.")
    reports: int = Field(description="In all, without copies.")
    sources: int


class Event(Topic):
    topic: int


def _described(finder: Finder, level: str, groups: list[Any]) -> list[dict[str, Any]]:
    reader = finder.reader
    scopes = [all_of([having(level, group.pk), having("is_copy", 0)]) for group in groups]
    earliest = [next(iter(reader.find(scope, 1, "oldest").values()), 0) for scope in scopes]
    firsts = finder.corpus.documents.defer("text").in_bulk(earliest)
    return [
        {
            "id": group.pk,
            "topic": getattr(group, "topic_id", None),
            "title": group.title or (first.title if first else ""),
            "first_story": first and id_of(first.key, first.key_is_number),
            "reports": reader.count(scope),
            "sources": reader.variety(scope, "is_copy", "source", 1).get(0, (0, 0))[1],
        }
        for group, scope, first in zip(groups, scopes, map(firsts.get, earliest), strict=True)
    ]


def _page(finder: Finder, level: str, groups: Any, ids: list[int], cursor: str | None) -> Any:
    found = groups.in_bulk(ids)
    items = _described(finder, level, [found[pk] for pk in ids if pk in found])
    return {"items": items, "next": cursor}


@router.get("/events", auth=ANYONE, response=Page[Event])
def list_events(request: Call, given: Query[Groups]) -> Any:
    """The 1,000 most reported, within what they are narrowed to."""
    finder = Finder(request.corpus)
    page = given.ranked(request, lambda size: largest_events(finder, given.query(finder), size))
    return _page(finder, "event", request.corpus.events.defer("centroid"), *page)


@router.get("/events/{event}", auth=ANYONE, response=Event)
def get_event(request: Call, event: Number) -> Any:
    """The id of a merged event leads to the one that it joined."""
    found = editing.current(one(request.corpus.events, "event", pk=event))
    return _described(Finder(request.corpus), "event", [found])[0]


@router.get("/topics", auth=ANYONE, response=Page[Topic])
def list_topics(request: Call, given: Query[Groups]) -> Any:
    """The 300 that most sources report. In a period, those that are rising come earlier."""
    finder, period = Finder(request.corpus), (given.since or date.min, given.until or date.max)
    timeless = given.model_copy(update={"since": None, "until": None}).query(finder)
    topics = ranked(finder, timeless, period if given.since or given.until else None)
    page = given.ranked(request, lambda size: [found.topic for found in topics[:size]])
    return _page(finder, "topic", request.corpus.topics, *page)


@router.get("/topics/{topic}", auth=ANYONE, response=Topic)
def get_topic(request: Call, topic: Number) -> Any:
    """The id of a merged topic leads to the one that it joined."""
    found = editing.current(one(request.corpus.topics, "topic", pk=topic))
    return _described(Finder(request.corpus), "topic", [found])[0]
