"""Fit the segmenter: `python -m tests.benchmarks.fit_segments [--write] [--held-out]`.

It prints each set's Pk, and the share of lone articles that stay whole. A held-out figure comes
from weights fitted on the other sets. The features were chosen with all the sets in view.
"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.segment_features import Passage
from engine.topics.segment_lattice import chances, likely_starts
from engine.topics.segments import pk
from tests.benchmarks.fitted import logistic, write
from tests.benchmarks.joined import ARTICLES, joined
from tests.shared import read_set

PUBLIC = {"choi": 100, "cctv-zh": 50}  # how many of each set's texts are learned from
JOINED = 150  # bulletins in each language
LONE = 3  # the cost of dividing an article, where leaving a bulletin whole costs 1


@dataclass
class Example:
    passage: Passage
    starts: list[int]
    length: int

    @classmethod
    def of(cls, row):
        parts = row["sentences"]
        passage = Passage.of(parts, analyse([Text(text=part) for part in parts]))
        return cls(passage, row["starts"], len(parts))

    def stories(self):
        spans = self.passage.spans[self.starts, [*self.starts[1:], self.length]]
        return np.hstack([spans, self.passage.gaps[self.starts]])

    def proposal(self, weights):
        gaps = chances(self.passage.scores(weights))[0].sum(axis=1)
        starts = likely_starts(gaps)
        return starts, self.passage.variety(starts, gaps) if starts[1:] else None

    def error(self, weights, gate):
        starts, variety = self.proposal(weights)
        starts = starts if variety is not None and variety @ gate >= 0 else [0]
        return pk(self.starts, starts, self.length)


def fit_division(examples):
    """The weights under which the true divisions are likeliest."""
    stories = np.vstack([example.stories() for example in examples])
    observed, size = stories.sum(axis=0), stories.shape[1]
    whitening = np.linalg.inv(np.linalg.cholesky(stories.T @ stories + 5 * np.eye(size))).T

    def loss(whitened):
        weights = whitening @ whitened
        value, slope = weights @ weights / 2 - observed @ weights, weights - observed
        for passage in (example.passage for example in examples):
            spans, normaliser = chances(passage.scores(weights))
            expected = np.tensordot(spans.astype(np.float32), passage.spans)
            value += normaliser
            slope += np.append(expected, spans.sum(axis=1) @ passage.gaps)
        return value, whitening.T @ slope

    options = {"maxiter": 50, "maxcor": 30}
    return (
        whitening @ minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x
    )


def fit(sets):
    bulletins = [
        one for name, (some, _) in sets.items() for one in some[: PUBLIC.get(name, JOINED)]
    ]
    weights = fit_division(bulletins)
    examples = bulletins + [one for _, articles in sets.values() for one in articles]
    proposed = [(one.proposal(weights)[1], len(one.starts) > 1) for one in examples]
    features, labels = map(np.array, zip(*(p for p in proposed if p[0] is not None), strict=True))
    return weights, logistic(features, labels, np.where(labels, 1, LONE), ridge=0.3)


def figures(bulletins, articles, model):
    errors = np.mean([one.error(*model) for one in bulletins])
    whole = (
        f", whole {np.mean([not one.error(*model) for one in articles]):.3f}" if articles else ""
    )
    return f"pk {errors:.3f}{whole}"


def main():
    rows = {name: (read_set(f"segments/{name}"), []) for name in PUBLIC}
    rows |= {f"joined-{language}": joined(language, JOINED) for language in ARTICLES}
    sets = {name: [list(map(Example.of, some)) for some in both] for name, both in rows.items()}
    model = fit(sets)
    if "--write" in sys.argv:
        write("segment_weights", "fit_segments", DIVISION=model[0], GATE=model[1])
    for name, examples in sets.items():
        print(f"{name:10} {figures(*examples, model)}", end="")
        if "--held-out" in sys.argv:
            others = {other: sets[other] for other in sets if other != name}
            print(f"; held out: {figures(*examples, fit(others))}", end="")
        print(flush=True)


if __name__ == "__main__":
    main()
