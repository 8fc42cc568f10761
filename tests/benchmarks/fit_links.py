"""Fit link detection: `python -m tests.benchmarks.fit_links [--write]`.

It prints each set's F1, judged as one file and pair by pair. A held-out figure comes from weights
fitted on the other sets. The features were chosen with all the sets in view.
"""

import sys
from collections import Counter

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import f1_score

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.links import climb, features
from engine.topics.links_features import Background
from tests.benchmarks.fitted import logistic, write
from tests.benchmarks.joined import pairs
from tests.shared import read_set

JUDGED = ["semeval-en", "tgcontest-ru"]
EVENTS, MADE = ["allsides", "ecbplus", "ecob-zh", "shootings"], 300
JUDGED_WEIGHT = 10  # of a pair that people judged, against one made from a set of events
SAME_WEIGHT = 1.3  # F1 is highest a little below even odds
UNBOUNDED = 3  # the last features; more agreement of any kind may only raise a score


def measure(some):
    return features(some, Background(document for pair in some for document in pair))


def linear(rows, same, importance):
    lowest = [0] * (rows.shape[1] - UNBOUNDED) + [None] * UNBOUNDED
    return logistic(rows, same, importance, 0.3, lowest)


def stepped(rows, same, importance):
    """Boosted one-split trees, as the steps that `climb` takes."""
    rising = [1] * (rows.shape[1] - UNBOUNDED) + [0] * UNBOUNDED
    model = HistGradientBoostingClassifier(
        max_depth=1, max_iter=100, learning_rate=0.2, monotonic_cst=rising
    ).fit(rows, same, importance / 5)
    floor = model.decision_function(np.full((1, rows.shape[1]), -1))[0]
    steps = Counter({(rows.shape[1] - 1, 0): floor})
    for split, low, high in (tree.nodes for (tree,) in model._predictors if len(tree.nodes) == 3):
        steps[int(split["feature_idx"]), split["num_threshold"]] += high["value"] - low["value"]
    return [number for place, height in sorted(steps.items()) for number in (*place, height)]


WAYS = {"STEPS": (stepped, climb), "ALONE": (linear, np.dot)}


def fit(way, measures, labels, names):
    rows, same = (np.concatenate([one[name] for name in names]) for one in (measures, labels))
    importance = np.concatenate(
        [np.full(len(labels[name]), JUDGED_WEIGHT if name in JUDGED else 1) for name in names]
    )
    return WAYS[way][0](rows, same, importance * np.where(same, SAME_WEIGHT, 1))


def main():
    sets = {name: read_set(f"links/{name}") for name in JUDGED}
    sets |= {name: pairs(f"events/{name}", MADE) for name in EVENTS}
    labels = {name: np.array([row["same"] for row in rows]) for name, rows in sets.items()}
    tokens = {
        name: [analyse([Text(row[k]["title"], row[k]["text"]) for k in "ab"]) for row in rows]
        for name, rows in sets.items()
    }
    ways = {
        "STEPS": {name: measure(some) for name, some in tokens.items()},
        "ALONE": {name: np.vstack([measure([p]) for p in some]) for name, some in tokens.items()},
    }
    weights = {way: fit(way, measures, labels, sets) for way, measures in ways.items()}
    if "--write" in sys.argv:
        write("links_weights", "fit_links", **weights)
    for way, measures in ways.items():
        for name in sets:
            held_out = fit(way, measures, labels, [other for other in sets if other != name])
            f1 = [
                f1_score(labels[name], WAYS[way][1](measures[name], w) >= 0)
                for w in (weights[way], held_out)
            ]
            print(f"{way.lower():9} {name:13} f1 {f1[0]:.3f}; held out {f1[1]:.3f}")


if __name__ == "__main__":
    main()
