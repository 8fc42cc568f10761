"""Measure tracking, and fit engine/filtering/odds.py: `python -m tests.benchmarks.tracking`.

The weights are a logistic regression on the event sets, with each set counting alike and errors at
their TDT cost, so that the threshold is 0. A set's held-out figure has weights and threshold from
the other three. The cues and the constants were chosen with all the sets in view.
"""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.evaluate.det import cost, weighed
from engine.evaluate.tracking import Task
from engine.filtering.background import Background
from engine.filtering.odds import Weights, cues
from engine.filtering.tracker import Tracker
from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.centroids import decode
from tests.benchmarks.fit_detection import EVENT_SETS, TOPIC_SETS, day_of
from tests.shared import read_set

IMPORT, TRICKLE = 2000, 100  # documents in a batch
THRESHOLDS = np.arange(0.02, 0.3, 0.0025)
SAMPLE = 100_000  # of a set's trials that are not targets


def load(name, examples=1):
    rows = read_set(name)
    documents = analyse([Text(row.get("title") or "", row.get("text") or "") for row in rows])
    days = list(map(day_of, rows))
    return Task.of(documents, days, [row["group"] for row in rows], examples, IMPORT)


def baseline(tasks):
    """The cosine's best single threshold, and each set's cost there."""
    table = []
    for task in tasks:
        cosines = task.cosines()
        table.append([cost(task.is_target, cosines >= threshold) for threshold in THRESHOLDS])
    best = np.mean(table, axis=0).argmin()
    return THRESHOLDS[best], np.array(table)[:, best]


def lessons(task):
    """A sample of the trials: their cues before any adaptation, answers, and weights."""
    random, background, trackers, parts = np.random.default_rng(0), Background(), [], []
    belongs = np.zeros_like(task.is_trial)
    belongs[task.is_trial] = task.is_target
    for at, started in task.batches():
        vectors = background.learn(task.documents[at], task.days[at])
        trackers += map(Tracker.of, task.seeds(slice(len(trackers), started), background))
        stories, hashes = decode([one.anchor for one in trackers], vectors.hashes)
        vectors.matrix.resize(len(vectors), len(hashes))
        days = np.array([one.days for one in trackers])
        found = cues(stories, days, replace(vectors, hashes=hashes), background)
        answers = belongs[:started, at]
        chance = np.where(answers | (np.exp(found[0]) > 0.1), 1, SAMPLE / len(task.is_target))
        kept = task.is_trial[:started, at] & (random.random(chance.shape) < chance)
        columns = [*found, answers, 1 / chance.clip(max=1)]
        parts.append(np.column_stack([column[kept] for column in columns]))
    table = np.vstack(parts)
    for answer, price in [(1, weighed(1, 0)), (0, weighed(0, 1))]:
        rows = table[:, -2] == answer
        table[rows, -1] *= price / table[rows, -1].sum()
    return table


def fit(tables):
    table = np.vstack(tables)
    model = LogisticRegression(C=1000, solver="newton-cholesky")
    model.fit(table[:, :-2], table[:, -2], sample_weight=table[:, -1])
    return Weights(*np.append(model.coef_, model.intercept_).round(2).tolist())


def tracked(task, *weights):
    return cost(task.is_target, task.tracked(*weights) > 0)


def show(name, costs):
    print(
        f"| {name} | {' | '.join(f'{c:.3f}' for c in costs)} | {np.mean(costs):.4f} |", flush=True
    )


def main():
    tasks = [load(name) for name in EVENT_SETS]
    tables = [lessons(task) for task in tasks]
    print(fit(tables), "\n\n| |", " | ".join(EVENT_SETS), "| mean |")
    threshold, costs = baseline(tasks)
    show(f"cosine, at {threshold:.3f}", costs)
    show("tracker", [tracked(task) for task in tasks])
    others = (fit(tables[:at] + tables[at + 1 :]) for at in range(len(tasks)))
    show("tracker, held out", list(map(tracked, tasks, others)))
    show("tracker, small batches", [tracked(replace(task, batch=TRICKLE)) for task in tasks])
    stories = [load(name) for name in TOPIC_SETS]
    print("\n| |", " | ".join(TOPIC_SETS), "| mean |")
    show("cosine", [cost(task.is_target, task.cosines() >= threshold) for task in stories])
    show("tracker", [tracked(task) for task in stories])


if __name__ == "__main__":
    main()
