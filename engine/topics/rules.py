"""When an item joins a group, and when two groups merge, on both levels. Cheap to import."""

from typing import NamedTuple

from engine.topics.records import Review

REACH = 25.0  # days beyond which nothing joins: less than any month, so monthly news stays apart
MEMORY = 365.0  # days for which an event still makes a similar document less novel
QUIET = 0.02  # a score that says nothing
BACKGROUND_RANK = 8  # deep enough that the few pieces of one story are not its background
LONE_TERM = 0.5  # the cosine from which one shared term is enough to join a group
PERIOD = 50  # documents from one merging pass to the next
STEP = 0.75  # what one step of breadth makes of every threshold


class Rule(NamedTuple):
    """An item joins the group with the best score, if that is above the bar.

    score = cosine / (sqrt(1 + days apart / patience) * min(size, largest) ** growth)
    bar = threshold * (background / QUIET) ** crowding

    The background is the score of the item's eighth best group, and at least `QUIET`. Where two
    groups may merge, the size is the geometric mean of theirs. Below a cosine of `LONE_TERM`, an
    item joins only a group with which it shares two terms.
    """

    threshold: float
    patience: float  # days
    growth: float  # positive if a group gets choosier as it grows, negative if more open
    largest: float
    crowding: float  # an item that resembles many groups must resemble one of them more


class Rules(NamedTuple):
    join_event: Rule
    merge_events: Rule
    join_topic: Rule
    merge_topics: Rule


# Round values from a flat optimum; tests/benchmarks/fit_detection.py searches around them.
FITTED = Rules(
    join_event=Rule(threshold=0.155, patience=1.5, growth=0.26, largest=6.0, crowding=0.22),
    merge_events=Rule(threshold=0.5, patience=1.0, growth=0.0, largest=1.0, crowding=0.0),
    join_topic=Rule(threshold=0.15, patience=20.0, growth=-0.2, largest=20.0, crowding=0.6),
    merge_topics=Rule(threshold=0.14, patience=20.0, growth=-0.1, largest=20.0, crowding=0.6),
)


class Settings(NamedTuple):
    """With a threshold, the textbook single pass forms the events, and they are never merged."""

    rules: Rules = FITTED
    threshold: float | None = None
    joins_all: bool = False  # whether it joins every event above the threshold, or the best

    @classmethod
    def of(cls, detector: str, breadth: int, threshold: float) -> "Settings":
        rules = (rule._replace(threshold=rule.threshold * STEP**breadth) for rule in FITTED)
        fixed = None if detector == "adaptive" else threshold * STEP**breadth
        return cls(Rules(*rules), fixed, detector == "textbook-all")


DEFAULT = Settings()


def review_due(first: int, last: int) -> Review | None:
    """The merging pass, if it falls among these sequence numbers."""
    passes = (first - 1) // PERIOD
    return Review(since=passes * PERIOD + 1) if last // PERIOD > passes else None
