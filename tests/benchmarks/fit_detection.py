"""Fit the rules in engine/topics/rules.py: `python -m tests.benchmarks.fit_detection`.

Every rule of a small grid replays each labelled set in five batches. The best mean B-cubed F1 wins;
the held-out figure of a set comes from the rule that wins on the other sets. The term weights and
the grid itself were chosen with all the sets in view.
"""

import itertools
import math
from collections import Counter
from datetime import UTC, datetime

import numpy as np

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.rules import EVENTS, TOPICS
from tests.engine.test_detection import Archive
from tests.shared import read_set

BATCHES = 5
EVENT_SETS = ["events/allsides", "events/ecbplus", "events/ecob-zh", "events/shootings"]
TOPIC_SETS = ["topics/epimine", "topics/uci-headlines"]
EVENT_GRID = {
    "threshold": [0.14, 0.16, 0.18],
    "patience": [1.0, 1.5],
    "growth": [0.15, 0.22],
    "crowding": [0.1, 0.2],
}
TOPIC_GRID = {
    "threshold": [0.15, 0.18, 0.21],
    "patience": [3.0, 10.0],
    "growth": [-0.1, -0.2, -0.3],
    "crowding": [0.35, 0.6],
}
# The labelled sets hold no routine news, and so reward rules that heap it up. A rule is allowed
# only if no group takes more than this share of the opening of a newswire.
NEWSWIRE, OPENING, LARGEST_SHARE = "streams/reuters-1987", 6000, 0.025


def day_of(row):
    if not row.get("published"):
        return 0.0
    date = datetime.fromisoformat(row["published"])
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() / 86_400


def load(name):
    rows = read_set(name)[: OPENING if name == NEWSWIRE else None]
    documents = analyse([Text(row.get("title") or "", row.get("text") or "") for row in rows])
    return documents, [day_of(row) for row in rows], [row.get("group") for row in rows]


def replay(documents, days, rules):
    archive, size = Archive(rules), math.ceil(len(days) / BATCHES)
    for start in range(0, len(days), size):
        archive.add(documents[start : start + size], days[start : start + size])
    return archive


def bcubed_f1(gold, found):
    both, gold_sizes, sizes = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    precision = sum(n * n / sizes[group] for (_, group), n in both.items()) / len(gold)
    recall = sum(n * n / gold_sizes[group] for (group, _), n in both.items()) / len(gold)
    return 2 * precision * recall / (precision + recall)


def first_stories(gold):
    return np.isin(np.arange(len(gold)), np.unique(gold, return_index=True)[1])


def first_story_cost(gold, novelty):
    """The lowest normalised TDT cost over all thresholds."""
    order = np.argsort(novelty)[::-1]
    is_first = first_stories(gold)[order]
    costs = 1 - is_first.cumsum() / is_first.sum() + 4.9 * (~is_first).cumsum() / (~is_first).sum()
    return costs[np.diff(np.take(novelty, order), append=-1) != 0].min(initial=1)


def fit(names, start, grid, group):
    """Print the best rule and each set's figures; `group(documents, days, rule)` replays a set."""
    sets = [load(name) for name in names]
    points = itertools.product(*grid.values())
    rules = [start._replace(**dict(zip(grid, point, strict=True))) for point in points]
    documents, days, _ = load(NEWSWIRE)
    largest = {rule: max(Counter(group(documents, days, rule)).values()) for rule in rules}
    rules = [rule for rule in rules if largest[rule] <= LARGEST_SHARE * OPENING]
    table = np.array([[bcubed_f1(g, group(t, d, rule)) for t, d, g in sets] for rule in rules])
    best = table.mean(1).argmax()
    print(rules[best])
    for at, name in enumerate(names):
        held_out = table[np.delete(table, at, 1).mean(1).argmax(), at]
        figures = f"best {table[best, at]:.3f}, in use {table[rules.index(start), at]:.3f}"
        print(f"{name:22} B-cubed F1: {figures}, held out {held_out:.3f}", flush=True)


def check_novelty(rules):
    """Print each set's cost, and the share of first stories in each fifth of the novelty scale."""
    for name in EVENT_SETS:
        documents, days, gold = load(name)
        novelty = replay(documents, days, rules).novelty
        fifths = np.digitize(novelty, [0.2, 0.4, 0.6, 0.8])
        shares = np.bincount(fifths, first_stories(gold)) / np.bincount(fifths).clip(1)
        print(f"{name:22} first-story cost {first_story_cost(gold, novelty):.3f}", shares.round(2))


def main():
    fit(EVENT_SETS, EVENTS, EVENT_GRID, lambda t, d, r: replay(t, d, (r, TOPICS)).events)
    fit(TOPIC_SETS, TOPICS, TOPIC_GRID, lambda t, d, r: replay(t, d, (EVENTS, r)).topics)
    check_novelty((EVENTS, TOPICS))


if __name__ == "__main__":
    main()
