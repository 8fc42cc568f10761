"""What the catalog does with the detector, in memory: for evaluation and fitting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.text.tokens import Tokens
from engine.topics.crossing import Crossing, cross, within_sight
from engine.topics.detection import detect
from engine.topics.rarity import Rarity
from engine.topics.records import Known, Member, Review, Sighting, Split
from engine.topics.rules import DEFAULT, Settings, review_due
from engine.topics.splitting import due, is_one_language, splits
from engine.topics.windows import windows


@dataclass
class Archive:
    """Events and topics are numbered from 1."""

    settings: Settings = DEFAULT
    rarity: Rarity = field(default_factory=Rarity)
    known: dict[int, Known] = field(default_factory=dict)
    novelty: list[float] = field(default_factory=list)  # of each document
    events: list[int] = field(default_factory=list)  # of each document, after all merges
    _members: list[Member] = field(default_factory=list)  # known by their places in the stream
    _originals: list[int] = field(default_factory=list)  # of each document, itself if no copy
    _vectors: list[bytes] = field(default_factory=list)  # of each document, or of none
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
        vectors: Sequence[bytes] = (),
    ) -> None:
        """One batch. `originals` has the place in the stream of what each is a copy of, or -1."""
        if len(documents) != len(days):
            raise ValueError(f"there are {len(documents)} documents, but {len(days)} days")
        originals = originals or [-1] * len(days)
        fresh = [at for at, original in enumerate(originals) if original < 0]
        documents, days = [documents[at] for at in fresh], [days[at] for at in fresh]
        start = len(self.events)
        self._vectors += vectors
        self._members += map(Member, (start + at for at in fresh), days, documents)
        self._originals += [at if one < 0 else one for at, one in enumerate(originals, start)]
        sequence = start + len(originals)
        review = review_due(start + 1, sequence)
        near = sorted(self.near(days))
        crossing = self._crossing(near, len(fresh)) if vectors and fresh else None
        found = detect(documents, days, near, self.rarity, self.settings, review, crossing)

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
        grown = [_id(event, self._last_event) for event in sorted(due(near, found, self.settings))]
        self._last_event += len(found.topics)
        self._last_topic -= min([0, *found.topics.values()])
        members = self._members_of(grown)
        if vectors:
            members = {event: some for event, some in members.items() if is_one_language(some)}
        for split in splits(members, self.rarity, self.settings):
            self._split(split)

    def near(self, days: Sequence[float]) -> Iterator[Known]:
        for start, middle, end, share in windows(days):
            events = self.known.values()
            yield from _in_order(e for e in events if start < e.day <= middle)[-share:]
            yield from _in_order(e for e in events if middle < e.day <= end)[:share]

    def _crossing(self, near: list[Known], fresh: int) -> Crossing:
        def sight(member: Member, event: int) -> Sighting:
            pk, day, tokens = member
            return Sighting(pk, event, day, tokens.language, self._vectors[pk])

        days = [member.day for member in self._members[-fresh:]]
        events = set(within_sight(near, days))
        stored = [sight(one, self.events[one.id]) for one in self._members[:-fresh]]
        return cross(
            [one for one in stored if one.event in events],
            [sight(one, 0) for one in self._members[-fresh:]],
            lambda ids: {one.id: one.tokens for one in self._members if one.id in ids},
            Review(),
        )

    def _members_of(self, events: list[int]) -> dict[int, list[Member]]:
        found: dict[int, list[Member]] = {event: [] for event in events}
        for member in self._members if events else []:
            if self.events[member.id] in found:
                found[self.events[member.id]].append(member)
        return found

    def _split(self, split: Split) -> None:
        self._last_event += 1
        event, leaving = self.known[split.event], set(split.leaving)
        self.known[event.id] = event._replace(**split.rest._asdict())
        self.known[self._last_event] = event._replace(id=self._last_event, **split.new._asdict())
        for at, original in enumerate(self._originals):
            if original in leaving:
                self.events[at] = self._last_event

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
