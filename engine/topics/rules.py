"""When an item joins a group, on each of the two levels. Cheap to import."""

from typing import NamedTuple

REACH = 25.0  # days beyond which nothing joins: less than any month, so monthly news stays apart
MEMORY = 365.0  # days for which an event still makes a similar document less novel


class Rule(NamedTuple):
    """An item joins the group with the best score, if that is above the bar.

    score = cosine / (sqrt(1 + days apart / patience) * size ** growth)
    bar = threshold * (background / quiet) ** crowding

    The background is the score of the item's eighth best group, and at least `quiet`.
    """

    threshold: float
    patience: float  # days
    growth: float  # positive if a group gets choosier as it grows, negative if more open
    crowding: float  # an item that resembles many groups must resemble one of them more
    quiet: float
    runs_on: bool  # whether a group's day is its latest member's, rather than their mean


# From the grid of tests/benchmarks/fit_detection.py. Its best rules lie within half a point of
# each other; of those, these heap up less routine news and chain fewer stories in a small stream.
EVENTS = Rule(threshold=0.16, patience=1.0, growth=0.22, crowding=0.2, quiet=0.02, runs_on=False)
TOPICS = Rule(threshold=0.18, patience=10.0, growth=-0.2, crowding=0.6, quiet=0.02, runs_on=True)
STEP = 0.75  # what one step of breadth makes of both thresholds


def rules_at(breadth: int) -> tuple[Rule, Rule]:
    events, topics = (r._replace(threshold=r.threshold * STEP**breadth) for r in (EVENTS, TOPICS))
    return events, topics
