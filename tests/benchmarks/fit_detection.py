"""Fit the rules in engine/topics/rules.py: `python -m tests.benchmarks.fit_detection`.

Each point of a small grid replays the labelled sets in five batches. The best mean B-cubed F1 wins;
the held-out figure of a set comes from the point that wins on the other sets. The term weights and
the grid itself were chosen with all the sets in view, but without the set named `UNSEEN`.
"""

import itertools
import math
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from unittest.mock import patch

import numpy as np

from engine.evaluate.det import minimum_cost
from engine.evaluate.grouping import bcubed, first_stories
from engine.evaluate.replays import replayed
from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics import novelty
from engine.topics.rules import FITTED, Settings
from tests.shared import read_set

BATCHES, LIVE_BATCH = 5, 25
EVENT_SETS = ["events/allsides", "events/ecbplus", "events/ecob-zh", "events/shootings"]
TOPIC_SETS = ["topics/epimine", "topics/uci-headlines"]
UNSEEN = "clusters/googlenews"
EVENT_GRID = {
    ("join_event", "threshold"): [0.14, 0.155, 0.17],
    ("join_event", "growth"): [0.18, 0.26],
    ("join_event", "crowding"): [0.1, 0.22],
    ("merge_events", "threshold"): [0.4, 0.5],
}
TOPIC_GRID = {
    ("join_topic", "threshold"): [0.13, 0.15, 0.18],
    ("join_topic", "growth"): [-0.1, -0.2],
    ("merge_topics", "threshold"): [0.14, 0.18],
}
NOVELTY_GRID = {"YESTERDAY": [0.3, 0.4, 0.5], "FADING": [0, 0.1, 0.2], "GROWTH": [0, 0.1]}
# The labelled sets hold no routine news, and so reward rules that heap it up. Rules are allowed
# only if no group takes more than this share of the opening of a newswire.
NEWSWIRE, OPENING, LARGEST_SHARE = "streams/reuters-1987", 4000, 0.025


def day_of(row):
    if not row.get("published"):
        return 0.0
    date = datetime.fromisoformat(row["published"])
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() / 86_400


@cache
def load(name):
    rows = read_set(name)[: OPENING if name == NEWSWIRE else None]
    documents = analyse([Text(row.get("title") or "", row.get("text") or "") for row in rows])
    return documents, [day_of(row) for row in rows], [row.get("group") for row in rows]


def replay(name, rules=FITTED, size=None):
    documents, days, _ = load(name)
    return replayed(documents, days, size or math.ceil(len(days) / BATCHES), Settings(rules))


def f1(name, level, rules=FITTED, size=None):
    return bcubed(load(name)[2], getattr(replay(name, rules, size), level))[2]


def points(grid):
    for values in itertools.product(*grid.values()):
        rules = FITTED
        for (rule, field), value in zip(grid, values, strict=True):
            rules = rules._replace(**{rule: getattr(rules, rule)._replace(**{field: value})})
        yield rules


def held_out(table, at):
    """A column's value in the row that is best on the other columns."""
    return table[np.delete(table, at, 1).mean(1).argmax(), at]


def fit(names, level, grid):
    def is_allowed(rules):
        largest = max(Counter(getattr(replay(NEWSWIRE, rules), level)).values())
        return largest <= LARGEST_SHARE * OPENING

    allowed = list(filter(is_allowed, points(grid)))
    table = np.array([[f1(name, level, rules) for name in names] for rules in allowed])
    best = allowed[table.mean(1).argmax()]
    print({key: getattr(getattr(best, key[0]), key[1]) for key in grid})
    for at, name in enumerate(names):
        figures = f"in use {f1(name, level):.3f}, held out {held_out(table, at):.3f}"
        live = f1(name, level, size=LIVE_BATCH)
        print(f"{name:22} B-cubed F1: {figures}, in batches of {LIVE_BATCH} {live:.3f}", flush=True)


def fit_novelty():
    """Print each set's costs, and the share of first stories in each fifth of the novelty scale."""

    def costs(point):
        with patch.multiple(novelty, **point):
            return [minimum_cost(first_stories(load(n)[2]), replay(n).novelty) for n in EVENT_SETS]

    values = itertools.product(*NOVELTY_GRID.values())
    grid = [dict(zip(NOVELTY_GRID, point, strict=True)) for point in values]
    table = np.array([costs(point) for point in grid])
    print(grid[table.mean(1).argmin()])
    for at, name in enumerate(EVENT_SETS):
        is_first, scores = first_stories(load(name)[2]), replay(name).novelty
        fifths = np.digitize(scores, [0.2, 0.4, 0.6, 0.8])
        shares = np.bincount(fifths, is_first) / np.bincount(fifths).clip(1)
        live = minimum_cost(is_first, replay(name, size=LIVE_BATCH).novelty)
        figures = (
            f"in use {minimum_cost(is_first, scores):.3f}, held out {-held_out(-table, at):.3f},"
            f" in batches of {LIVE_BATCH} {live:.3f}"
        )
        print(f"{name:22} first-story cost: {figures}", shares.round(2), flush=True)


def main():
    fit(EVENT_SETS, "events", EVENT_GRID)
    fit(TOPIC_SETS, "topics", TOPIC_GRID)
    fit_novelty()
    for name in [*TOPIC_SETS, UNSEEN]:
        cost = minimum_cost(first_stories(load(name)[2]), replay(name).novelty)
        print(f"{name:22} first-story cost of topics, never fitted on: {cost:.3f}")
    print(f"{UNSEEN:22} B-cubed F1 of topics, never fitted on: {f1(UNSEEN, 'topics'):.3f}")


if __name__ == "__main__":
    main()
