"""A briefing as it is read."""

from dataclasses import dataclass, field

from catalog.search.finding import Finder
from catalog.topics.digest import digest_of
from catalog.topics.editing import current
from catalog.topics.models import Event
from engine.search.index import all_of, having
from engine.text.sentences import sentences
from portal.briefings import reports
from portal.briefings.models import Briefing, Item
from portal.briefings.reports import Article

LEAD = 2  # sentences that stand for a single report


@dataclass
class Entry:
    item: Item
    event: Event | None
    reports: list[Article]  # none, once they have been deleted
    notes: list[str]
    same_as: "Entry | None" = None  # an earlier entry, whose event has become the same
    summary: list[tuple[str, Article]] = field(default_factory=list)

    @property
    def headline(self) -> str:
        if self.event and self.event.title:
            return self.event.title
        return self.reports[0].headline if self.reports else self.item.headline

    @property
    def language(self) -> str:
        return (self.reports[0].language if self.reports else self.item.language) or ""

    @property
    def articles(self) -> list[Article]:
        return [one for report in self.reports for one in report.with_copies]


def events_of(briefing: Briefing) -> dict[Item, Event | None]:
    """Its items, each with its event after all merges. A dissolved event points onward too."""
    items = briefing.chosen.select_related("event", "document")
    light = items.defer("event__centroid", "document__text")
    return {item: item.event and current(item.event) for item in light}


def entries(briefing: Briefing) -> list[Entry]:
    """One for each item."""
    events = events_of(briefing)
    of_event = reports.of_events(event.pk for event in events.values() if event)
    of_document = reports.of_documents(item.document for item in events if item.document)
    found, first = [], dict[Event, Entry]()
    for item, event in events.items():
        alone = [of_document[item.document_id]] if item.document_id in of_document else []
        notes = [item.note] if item.note else []
        entry = Entry(item, event, of_event.get(event.pk, []) if event else alone, notes)
        if event and first.setdefault(event, entry) is not entry:
            entry.same_as = first[event]
            entry.same_as.notes += notes
        found.append(entry)
    return found


def written(briefing: Briefing) -> list[Entry]:
    """Each event once, with its summary."""
    finder = Finder(briefing.corpus)
    distinct = [entry for entry in entries(briefing) if not entry.same_as]
    for entry in distinct:
        if entry.reports:
            entry.summary = _digest(entry, finder) or _lead(entry.reports[0])
    return distinct


def _digest(entry: Entry, finder: Finder) -> list[tuple[str, Article]]:
    if not entry.event or len(entry.reports) == 1:
        return []
    read = digest_of(finder, all_of([having("event", entry.event.pk), having("is_copy", 0)]))
    if not read:
        return []
    (ids, digest), listed = read, {report.id: report for report in entry.reports}
    return [(said, listed[ids[row]]) for row, said in digest.summary if ids[row] in listed]


def _lead(report: Article) -> list[tuple[str, Article]]:
    found = sentences(report.opening)[:LEAD]
    if not found:
        return []
    end = found[-1][1]
    is_cut = len(report.opening) == reports.OPENING and not report.opening[end:].strip()
    return [(" ".join(report.opening[:end].split()) + "…" * is_cut, report)]
