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
    growth: float  # a centroid of many has lost its noise, and is closer to everything
    crowding: float  # an item that resembles many groups must resemble one of them more
    quiet: float
    runs_on: bool  # whether a group's day is its latest member's, rather than their mean


# From tests/benchmarks/fit_detection.py.
EVENTS = Rule(threshold=0.18, patience=1.0, growth=0.12, crowding=0.2, quiet=0.03, runs_on=False)
TOPICS = Rule(threshold=0.12, patience=20.0, growth=0.0, crowding=0.2, quiet=0.03, runs_on=True)
