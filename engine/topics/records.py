"""What goes into detection, and what comes out. Cheap to import."""

from collections.abc import Set
from typing import NamedTuple

from engine.text.tokens import Tokens


class Summary(NamedTuple):
    """All that the detector remembers of an event. At size 0, it can only be joined again."""

    day: float  # the mean of its documents' days
    size: int
    centroid: bytes


class Known(NamedTuple):
    id: int
    topic: int
    sequence: int  # how far the stream had come when it last grew
    day: float
    size: int
    centroid: bytes


class Review(NamedTuple):
    """Asks for the merging pass, and says what editors have decided."""

    since: int = 0  # the sequence number from which on a known event counts as grown
    events: Set[int] = frozenset()  # these survive any merge, so two of them never merge
    topics: Set[int] = frozenset()  # and likewise; nor do they lose an event's documents


class Detection(NamedTuple):
    """Known events and topics go by their ids, and new ones by -1, -2..."""

    events: list[int]  # of each document
    further: list[tuple[int, int]]  # a document's place in the batch, and another event it joined
    novelty: list[float]  # of each document
    nearest: list[int | None]  # to each document among earlier events, other than its own
    changed: dict[int, Summary]  # the events that were joined or founded, in order
    topics: dict[int, int]  # of each new event
    merged_events: dict[int, int]  # each known one that was absorbed, and its survivor
    merged_topics: dict[int, int]


class Member(NamedTuple):
    id: int
    day: float
    tokens: Tokens


class Sighting(NamedTuple):
    """A report as it is compared with those in other languages."""

    id: int
    event: int  # 0 for one that is arriving
    day: float
    language: str
    vector: bytes


class Split(NamedTuple):
    event: int
    leaving: list[int]  # the members that become a new event of the same topic
    rest: Summary
    new: Summary
