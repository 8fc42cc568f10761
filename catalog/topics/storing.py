"""Writing what the detector found. No row is deleted: a merged or emptied one points onward."""

from collections.abc import Iterable, Sequence
from typing import Any

from catalog import rows
from catalog.corpus.models import Corpus
from catalog.topics.models import Event, Report, Topic
from engine.topics.records import Detection


def store(corpus: Corpus, found: Detection, sequence: int) -> dict[int, int]:
    """Write the changed events and their topics. Returns the id of each new event."""
    topics = _create(Topic, corpus, [], [()] * -min([0, *found.topics.values()]))
    fields, changed = ["day", "size", "centroid", "sequence"], found.changed
    rows.update(Event, fields, ((*one, sequence, pk) for pk, one in changed.items() if pk > 0))
    founded = [(*changed[new], sequence, topics.get(at, at)) for new, at in found.topics.items()]
    return _create(Event, corpus, [*fields, "topic"], founded)


def _create(
    model: type[Event | Topic], corpus: Corpus, fields: list[str], values: Sequence[Sequence[Any]]
) -> dict[int, int]:
    """Insert rows -1, -2... Their ids are the highest, since a corpus has one writer."""
    rows.insert(model, ["corpus", *fields], ((corpus.pk, *row) for row in values))
    newest = model.objects.filter(corpus=corpus).order_by("-pk").values_list("pk", flat=True)
    return {-at: pk for at, pk in enumerate(sorted(newest[: len(values)]), 1)}


def merge_topics(survivors: dict[int, int]) -> list[int]:
    """Returns the documents that moved."""
    if not survivors:
        return []
    events = Event.objects.filter(topic__in=rows.among(survivors))
    moved = list(Report.objects.filter(event__in=events).values_list("pk", flat=True))
    rows.update(
        Event, ["topic"], ((survivors[t], pk) for pk, t in events.values_list("pk", "topic"))
    )
    rows.update(Topic, ["merged_into"], ((new, old) for old, new in survivors.items()))
    return moved


def merge_events(survivors: dict[int, int]) -> list[int]:
    """Returns the documents that moved. A topic that loses its last event follows that event."""
    if not survivors:
        return []
    reports = list(
        Report.objects.filter(event__in=rows.among(survivors)).values_list("pk", "event")
    )
    rows.update(Report, ["event"], ((survivors[event], pk) for pk, event in reports))
    emptied = ((0, b"", new, old) for old, new in survivors.items())
    rows.update(Event, ["size", "centroid", "merged_into"], emptied)
    topic_of = _topics_of([*survivors, *survivors.values()])
    onward = {topic_of[old]: topic_of[new] for old, new in survivors.items()}
    live = Event.objects.filter(topic__in=rows.among(onward), merged_into=None)
    kept = set(live.values_list("topic", flat=True))
    rows.update(Topic, ["merged_into"], ((new, t) for t, new in onward.items() if t not in kept))
    _pass_titles_on(Event, survivors)
    _pass_titles_on(Topic, {old: new for old, new in onward.items() if old not in kept})
    return [pk for pk, _ in reports]


def _pass_titles_on(model: type[Event | Topic], survivors: dict[int, int]) -> None:
    for named in model.objects.filter(pk__in=rows.among(survivors)).exclude(title=""):
        model.objects.filter(pk=survivors[named.pk], title="").update(title=named.title)


def _topics_of(events: Iterable[int]) -> dict[int, int]:
    return dict(Event.objects.filter(pk__in=rows.among(events)).values_list("pk", "topic"))
