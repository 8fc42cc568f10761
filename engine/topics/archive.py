"""What the catalog does with the detector, in memory: for evaluation, fitting and previews."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.text.tokens import Tokens
from engine.topics.detection import detect
from engine.topics.rarity import Rarity
from engine.topics.records import Known, Review
from engine.topics.rules import DEFAULT, Settings, review_due
from engine.topics.windows import windows


@dataclass
class Archive:
    """Events and topics are numbered from 1."""

    settings: Settings = DEFAULT
    rarity: Rarity = field(default_factory=Rarity)
    known: dict[int, Known] = field(default_factory=dict)
    novelty: list[float] = field(default_factory=list)  # of each document
    events: list[int] = field(default_factory=list)  # of each document, after all merges
    _last_event: int = 0
    _last_topic: int = 0

    @property
    def topics(self) -> list[int]:
        return [self.known[event].topic for event in self.events]

    def add(
        self,
        documents: Sequence[Tokens],
        days: Sequence[float],
        originals: Sequence[int] = (),
        review: Review | None = None,
    ) -> None:
        """One batch. `originals` has the place in the stream of what each is a copy of, or -1."""
        originals = originals or [-1] * len(days)
        fresh = [at for at, original in enumerate(originals) if original < 0]
        documents, days = [documents[at] for at in fresh], [days[at] for at in fresh]
        sequence = len(self.events) + len(originals)
        review = review or review_due(len(self.events) + 1, sequence)
        near = sorted(self.near(days))
        found = detect(documents, days, near, self.rarity, self.settings, review)

        for event, summary in found.changed.items():
            pk = _id(event, self._last_event)
            topic = self.known[pk].topic if event > 0 else found.topics[event]
            self.known[pk] = Known(pk, _id(topic, self._last_topic), sequence, *summary)
        self._merge(found.merged_events, found.merged_topics)
        results = zip(found.events, found.novelty, strict=True)
        for original in originals:
            event, novelty = next(results) if original < 0 else (self.events[original], 0.0)
            self.events.append(_id(event, self._last_event))
            self.novelty.append(novelty)
        self._last_event += len(found.topics)
        self._last_topic -= min([0, *found.topics.values()])

    def near(self, days: Sequence[float]) -> Iterator[Known]:
        for start, middle, end, share in windows(days):
            events = self.known.values()
            yield from _in_order(e for e in events if start < e.day <= middle)[-share:]
            yield from _in_order(e for e in events if middle < e.day <= end)[:share]

    def _merge(self, events: dict[int, int], topics: dict[int, int]) -> None:
        if events:
            self.events = [events.get(event, event) for event in self.events]
        for event in events:
            del self.known[event]
        for one in [one for one in self.known.values() if one.topic in topics]:
            self.known[one.id] = one._replace(topic=topics[one.topic])


def _id(number: int, last: int) -> int:
    return last - number if number < 0 else number


def _in_order(events: Iterable[Known]) -> list[Known]:
    return sorted(events, key=lambda event: (event.day, event.sequence, event.id))
