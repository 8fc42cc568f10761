"""Which topics matter in a period: those that many sources report, and more than before."""

import math
from dataclasses import dataclass
from datetime import date

from tantivy import Query

from catalog.search.finding import Finder
from catalog.topics.models import LARGE
from engine.search.index import all_of, between, everything, having

CANDIDATES = 300  # the most reported topics, among which the ranking chooses
LOOK_BACK = 3  # periods before this one, which show how much a topic usually gets
RISING = 2  # times its usual number of reports


@dataclass(frozen=True)
class Ranked:
    topic: int
    reports: int  # in the period; reprints count neither here nor as sources
    sources: int
    usual: float | None  # reports in a period like it, before; None without a period

    @property
    def is_rising(self) -> bool:
        return self.usual is not None and self.reports >= max(RISING * self.usual, 2)

    @property
    def weight(self) -> float:
        """Reports break ties, and rank a stream that has one source."""
        burst = self.reports / (self.reports + (self.usual or 0))
        return (self.sources + math.sqrt(self.reports)) * burst


def largest_events(finder: Finder, scope: Query, most: int) -> list[int]:
    """By their reports within a scope; reprints count once."""
    reader, originals = finder.reader, all_of([scope, having("is_copy", 0)])
    if reader.thinned(originals)[1] > 1:
        # No event has more reports within a scope than it has in all, so the small ones can wait.
        large = finder.corpus.events.filter(LARGE).order_by("-size").values_list("pk", "size")
        for tried in (2 * most, 8 * most, 32 * most):
            sizes = dict(large[:tried])
            found = reader.tally(all_of([originals, having("event", *sizes)]), "event", most)
            if len(found) == most and min(found.values()) >= min(sizes.values()):
                return list(found)
    return list(reader.tally(originals, "event", most))


def ranked(
    finder: Finder, scope: Query, period: tuple[date, date] | None, only: Query | None = None
) -> list[Ranked]:
    """`only` keeps the topics that have a document which matches it."""
    reader, originals = finder.reader, all_of([scope, having("is_copy", 0)])
    now = all_of([originals, between(*period) if period else everything()])
    if only or reader.thinned(now)[1] > 1:
        kept = reader.estimate(all_of([now, only or everything()]), "topic", CANDIDATES)
        now = all_of([now, having("topic", *kept)])
    found, before = reader.variety(now, "topic", "source", CANDIDATES), {}
    if period:
        first, last = (day.toordinal() for day in period)
        days = (max(first - LOOK_BACK * max(last - first + 1, 0), 1), max(first - 1, 1))
        past = all_of([originals, having("topic", *found), between(*map(date.fromordinal, days))])
        before = reader.tally(past, "topic", CANDIDATES)
    topics = (
        Ranked(pk, *counts, before.get(pk, 0) / LOOK_BACK if period else None)
        for pk, counts in found.items()
    )
    return sorted(topics, key=lambda one: (-one.weight, one.topic))
