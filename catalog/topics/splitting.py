"""Parting the events that a batch shows to be two."""

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.models import Corpus
from catalog.topics.models import Event, Report
from catalog.topics.nearby import decided
from catalog.topics.regrouping import with_tokens
from engine.text.tokens import Tokens
from engine.topics.records import Detection, Member, Split, Summary


def members_of(
    batch: Batch, events: set[int], found: Detection, fresh: list[Member]
) -> dict[int, list[Member]]:
    """The documents that the events will have, copies aside. An editor's events are left out."""
    if not events:
        return {}
    spared = decided(batch.corpus)["events"]
    batch.conditions.append(lambda: decided(batch.corpus)["events"] == spared)
    members: dict[int, list[Member]] = {event: [] for event in sorted(events - spared)}
    homes = {old: new for old, new in found.merged_events.items() if new in members}
    stored = with_tokens([*members, *homes]).exclude(pk__in=rows.among(batch.ids))
    for event, pk, day, *tokens in stored.order_by("document__sequence", "pk"):
        members[homes.get(event, event)].append(Member(pk, day, Tokens(*tokens)))
    for event, member in zip(found.events, fresh, strict=True):
        if event in members:
            members[event].append(member)
    return members


def store_split(corpus: Corpus, split: Split) -> list[int]:
    """Returns the documents that moved, copies included."""
    topic, sequence = Event.objects.values_list("topic", "sequence").get(pk=split.event)
    new = corpus.events.create(topic_id=topic, sequence=sequence, **split.new._asdict())
    rows.update(Event, Summary._fields, [(*split.rest, split.event)])
    reports = Report.objects.filter(event=split.event).values_list("pk", "document__duplicate_of")
    moved = [pk for pk, original in reports if (original or pk) in split.leaving]
    rows.update(Report, ["event"], ((new.pk, pk) for pk in moved))
    return moved
