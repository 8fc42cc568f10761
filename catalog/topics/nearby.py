"""What a batch reads: a bounded number of events near its days, and what editors have decided."""

from collections.abc import Sequence

from catalog.corpus.models import Corpus
from catalog.topics.models import DECIDED
from engine.topics.records import Known
from engine.topics.windows import windows


def events_near(corpus: Corpus, days: Sequence[float]) -> list[Known]:
    """The events around the days, oldest first; the nearest, if there are too many."""
    events = corpus.events.filter(size__gt=0).values_list("pk", *Known._fields[1:])
    found: list[tuple[int, int, int, float, int, bytes]] = []
    for start, middle, end, share in windows(days):
        before = events.filter(day__gt=start, day__lte=middle)
        after = events.filter(day__gt=middle, day__lte=end)
        found += before.order_by("-day", "-sequence", "-pk")[:share]
        found += after.order_by("day", "sequence", "pk")[:share]
    return list(map(Known._make, sorted(found)))


def decided(corpus: Corpus) -> dict[str, set[int]]:
    """The events and the topics that must outlive a merge. An edited event binds its topic too."""
    events = list(corpus.events.filter(DECIDED).values_list("pk", "topic", "is_edited"))
    topics = set(corpus.topics.filter(DECIDED).values_list("pk", flat=True))
    return {
        "events": {pk for pk, _, _ in events},
        "topics": topics | {topic for _, topic, is_edited in events if is_edited},
    }
