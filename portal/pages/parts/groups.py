"""Events as lists show them: one headline, and the other reports in a line beneath it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from tantivy import Query

from catalog.search.finding import Finder
from catalog.topics.models import Event
from catalog.topics.ranking import largest_events
from engine.search.index import all_of, between, having
from portal.pages.parts.cards import Card, cards

PERIODS = (3, 14, 90)  # days
LANGUAGES = 50
REPORTS_SHOWN = 7
HEADLINES_SHOWN = 2  # beneath the lead, where sources do not tell the reports apart


@dataclass
class Group:
    id: int
    topic: int
    title: str  # an editor's
    topic_title: str
    size: int  # without copies
    lead: Card
    others: list[Card]

    @property
    def by_source(self) -> list[Card]:
        """One report from each other source."""
        found = {card.source: card for card in reversed(self.others) if card.source}
        return [card for source, card in reversed(found.items()) if source != self.lead.source]

    @property
    def by_headline(self) -> list[Card]:
        return [] if self.by_source else self.others[:HEADLINES_SHOWN]


def recent_period(finder: Finder, scope: Query, events: int) -> tuple[date, date] | None:
    """The last few days, or more in a quiet stream, so as to hold that many events."""
    if today := finder.today:
        for period in ((today - timedelta(days - 1), today) for days in PERIODS):
            if len(largest_events(finder, all_of([scope, between(*period)]), events)) == events:
                return period
    return None


def groups(finder: Finder, events: Iterable[int], *scope: Query) -> list[Group]:
    """Each is shown by its first reports within the scope."""
    reports = {pk: all_of([having("event", pk), having("is_copy", 0)]) for pk in events}
    shown = {
        pk: finder.reader.find(all_of([query, *scope]), REPORTS_SHOWN, "oldest")
        for pk, query in reports.items()
    }
    card = {c.id: c for c in cards(finder, (pk for ids in shown.values() for pk in ids))}
    stored = Event.objects.filter(pk__in=reports).values_list(
        "pk", "topic", "title", "topic__title"
    )
    events_by_id = {row[0]: row for row in stored}
    found = []
    for pk, ids in shown.items():
        if pk in events_by_id and (members := list(filter(None, map(card.get, ids)))):
            lead, *others = members
            found.append(Group(*events_by_id[pk], finder.reader.count(reports[pk]), lead, others))
    return found


@dataclass
class Coverage:
    first: Card  # of an event's reports in one language
    reports: int
    came_first: bool  # or at the same moment as the one that did


def coverage(finder: Finder, event: int) -> list[Coverage]:
    """By language, the earliest first. An event in one language has none."""
    reader, reports = finder.reader, all_of([having("event", event), having("is_copy", 0)])
    counts = reader.tally(reports, "language", LANGUAGES)
    if len(counts) < 2:
        return []
    parts = (all_of([reports, having("language", language)]) for language in counts)
    ids = [pk for part in parts for pk in reader.find(part, 1, "oldest")]
    firsts = cards(finder, reader.find(having("id", *ids), len(ids), "oldest").values())
    return [
        Coverage(
            card,
            counts.get(card.language, 1),
            card is firsts[0] or bool(card.published and card.published == firsts[0].published),
        )
        for card in firsts
    ]
