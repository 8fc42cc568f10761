"""Editors' changes to events and topics, as steps that can be taken in either direction."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Q

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.topics.models import Event, Report, Topic
from catalog.topics.regrouping import rebuild

MODELS: dict[str, Any] = {"report": Report, "event": Event, "topic": Topic}


class Step(NamedTuple):
    model: str
    pk: int
    field: str
    old: Any
    new: Any


class Outdated(Exception):
    """What a step would change has changed since."""


def current(group: Any) -> Any:
    """The event or topic that an id leads to, after all merges."""
    passed = set()
    while group.merged_into_id:
        if group.pk in passed:  # only an undo that is out of turn can close a circle
            raise Outdated
        passed.add(group.pk)
        group = group.merged_into
    return group


def _steps(model: str, ids: Iterable[int], **values: Any) -> list[Step]:
    found = MODELS[model].objects.filter(pk__in=rows.among(ids)).values("pk", *values)
    steps = (Step(model, row["pk"], f, row[f], new) for row in found for f, new in values.items())
    return [step for step in steps if step.old != step.new]


def rename(group: Event | Topic, title: str) -> list[Step]:
    return _steps(type(group).__name__.lower(), [group.pk], title=title)


def move_documents(source: Event, documents: Iterable[int], target: Event | None) -> list[Step]:
    """With their copies. Without a target they become a new event of the same topic."""
    originals = set(source.reports.filter(document__duplicate_of=None).values_list("pk", flat=True))
    moved = originals & set(documents)
    # A new one starts as if merged into its source, which is where undoing leaves it.
    target = target or source.topic.events.create(corpus=source.corpus, size=0, merged_into=source)
    copies = source.reports.filter(document__duplicate_of__in=rows.among(moved))
    steps = _steps("report", [*moved, *copies.values_list("pk", flat=True)], event_id=target.pk)
    settled = [
        *originals,
        *target.reports.filter(document__duplicate_of=None).values_list("pk", flat=True),
    ]
    steps += _steps("report", settled, is_pinned=True)
    steps += _steps("event", [source.pk, target.pk], is_edited=True)
    steps += _steps("event", [target.pk], merged_into_id=None)
    if moved == originals:
        steps += _steps("event", [source.pk], merged_into_id=target.pk)
        if source.topic_id != target.topic_id and _live(source.topic) == [source.pk]:
            steps += _steps("topic", [source.topic_id], merged_into_id=target.topic_id)
    return steps


def move_events(source: Topic, events: Iterable[int], target: Topic | None) -> list[Step]:
    """Without a target they become a new topic."""
    live = _live(source)
    moved = set(live) & set(events)
    target = target or source.corpus.topics.create(merged_into=source)
    steps = _steps("event", moved, topic_id=target.pk)
    steps += _steps("topic", [source.pk, target.pk], is_edited=True)
    steps += _steps("topic", [target.pk], merged_into_id=None)
    if len(moved) == len(live):
        return steps + _steps("topic", [source.pk], merged_into_id=target.pk)
    return steps + _steps("event", moved, is_edited=True)


def _live(topic: Topic) -> list[int]:
    return list(topic.events.filter(merged_into=None).values_list("pk", flat=True))


def take(corpus: Corpus, steps: Sequence[Step]) -> None:
    """In a transaction. Raises `Outdated`."""
    events, topics = set[int](), set[int]()
    named = Report.objects.filter(pk__in=rows.among(pk for m, pk, *_ in steps if m == "report"))
    pinned = set(named.filter(is_pinned=True).values_list("pk", flat=True))
    for model, pk, field, old, new in steps:
        row, is_flag = MODELS[model].objects.filter(pk=pk), isinstance(new, bool)
        # A copy may have followed its original already.
        is_done = Q(**{field: new}) if model == "report" else Q(pk__in=[])
        if not (row if is_flag else row.filter(Q(**{field: old}) | is_done)).update(**{field: new}):
            if model == "report" and pk not in pinned:
                continue  # it has been deleted, or edited into other news
            raise Outdated
        if model == "report" and not is_flag:
            events |= {old, new}
            Report.objects.filter(document__duplicate_of=pk).update(event=new)
        elif field in ("topic_id", "merged_into_id"):
            (events if model == "event" else topics).add(pk)
    if not events and not topics:
        return
    # What has arrived meanwhile in a group that is now merged follows it.
    for event in Event.objects.filter(pk__in=events, merged_into__isnull=False):
        events.add(current(event).pk)
        event.reports.update(event=current(event))
    homeless = Event.objects.filter(Q(pk__in=events) | Q(topic__in=topics), merged_into=None)
    for event in homeless.filter(topic__merged_into__isnull=False).select_related("topic"):
        events.add(event.pk)
        Event.objects.filter(pk=event.pk).update(topic=current(event.topic))
    revived = [step.pk for step in steps if step[::2] == ("topic", "merged_into_id", None)]
    if not all(map(_live, Topic.objects.filter(pk__in=revived))):
        raise Outdated
    rebuild(corpus, events)
    changelog.record(corpus, Report.objects.filter(event__in=events).values_list("pk", flat=True))


def backwards(steps: Sequence[Sequence[Any]]) -> list[Step]:
    return [Step(model, pk, field, new, old) for model, pk, field, old, new in reversed(steps)]
