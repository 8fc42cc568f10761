"""Train a model on examples, and file documents with it."""

import json
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Ints, pack, unpack
from engine.classify import folds
from engine.classify.calibration import Calibration, Shortlist
from engine.classify.crew import Crew, unwatched
from engine.classify.examples import CannotTrain, Example, Explanation, Reason, Rule, Suggestion
from engine.classify.gauge import Gauge
from engine.classify.held_out import HeldOut
from engine.classify.judge import Judge, Verdicts
from engine.classify.methods import Scorer
from engine.classify.occlusion import token_weights
from engine.classify.settings import Settings
from engine.classify.space import BATCH, Space
from engine.classify.targets import Targets
from engine.classify.thresholds import Thresholds
from engine.classify.tree import Tree
from engine.text.tokens import Tokens

FORMAT = 1
DEFAULT = Settings.of({})
NO_LIMITS: Mapping[int, float] = {}


@dataclass(frozen=True)
class Filer:
    settings: Settings
    categories: Ints  # the id of each column
    space: Space
    scorer: Scorer
    gauge: Gauge
    judge: Judge
    held_out: HeldOut
    rulebook: Mapping[int, list[Rule]]

    @property
    def method(self) -> str:
        return self.settings.method

    def file(
        self,
        documents: Sequence[Tokens],
        limits: Mapping[int, float] = NO_LIMITS,
        without: Collection[int] = (),
    ) -> list[list[Suggestion]]:
        """For each document, best first: its filings, and the best others up to three in all.

        `limits` are categories' own thresholds, and those in `without` are never listed. A document
        that has nothing in common with the examples gets an empty list.
        """
        found = []
        for at in range(0, len(documents), BATCH):
            scores, known, familiar = self._read(documents[at : at + BATCH])
            columns, confidences, _, filed, shown = self._verdicts(
                scores, familiar, limits, without
            )
            shown &= known[:, None]
            fields = (self.categories.take(columns[shown]), confidences[shown], filed[shown])
            suggestions = map(Suggestion, *(field.tolist() for field in fields))
            found += [list(islice(suggestions, count)) for count in shown.sum(axis=1).tolist()]
        return found

    def threshold(self, category: int) -> float | None:
        """The least confidence that is filed, or None for a category that was not learned."""
        own = self.judge.thresholds.limits[self.categories == category]
        return float(own[0]) if len(own) else None

    def rules(self, category: int) -> list[Rule]:
        return list(self.rulebook.get(category, ()))

    def explain(
        self,
        document: Tokens,
        category: int,
        limits: Mapping[int, float] = NO_LIMITS,
        without: Collection[int] = (),
    ) -> Explanation:
        """Why a document is filed in a category, or why not."""
        if (usual := self.threshold(category)) is None:
            return Explanation(0.0, 1.0, "unlearned", [0.0] * len(document.terms.split()))
        column = self.categories.tolist().index(category)
        threshold = math.inf if category in without else limits.get(category, usual)
        scores, _, familiar = self._read([document])
        ranking = Shortlist.of(scores, len(self.categories))
        confidence = self.judge.confidences(ranking)[ranking.columns == column].item()
        verdicts = self._verdicts(scores, familiar, limits, without)

        reason: Reason = "below" if confidence < threshold else "outranked"
        if column in verdicts.columns[verdicts.filed]:
            reason = "filed"
        elif not (familiar & self.judge.thresholds.fitting(Shortlist.of(scores))).item():
            reason = "unfamiliar"

        def evidence(copies: Sequence[Tokens]) -> Floats:
            return self.gauge.read(self.scorer.scores(self.space.alike(copies))[:, column])

        return Explanation(confidence, threshold, reason, token_weights(document, evidence))

    def _read(self, documents: Sequence[Tokens]) -> tuple[Floats, Bools, Bools]:
        """The scores, who has any known feature, and who is enough like the examples."""
        vectors = self.space.vectors(documents)
        known = np.diff(vectors.indptr) > 0
        return self.gauge.read(self.scorer.scores(vectors)), known, known

    def _verdicts(
        self, scores: Floats, familiar: Bools, limits: Mapping[int, float], without: Collection[int]
    ) -> Verdicts:
        own = {at: limits[one] for at, one in enumerate(self.categories.tolist()) if one in limits}
        barred = np.isin(self.categories, list(without))
        return self.judge.limited(own).verdicts(scores, familiar, barred)

    def to_bytes(self) -> bytes:
        arrays = {
            "settings": json.dumps(self.settings.options()).encode(),
            "rules": json.dumps(list(self.rulebook.items())).encode(),
            "categories": self.categories,
            "gauge": np.array(self.gauge),
        }
        for part in (self.space, self.scorer, self.judge, self.held_out):
            arrays |= part.arrays()
        return pack(arrays, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filer":
        absent = {"settings": np.array(b"{}"), "rules": np.array(b"[]"), "gauge": np.array(Gauge())}
        arrays = absent | unpack(data, FORMAT)
        settings = Settings.of(json.loads(arrays["settings"].item()))
        rules = json.loads(arrays["rules"].item())
        return cls(
            settings,
            arrays["categories"],
            Space.load(arrays),
            settings.learner.load(arrays),
            Gauge(*arrays["gauge"].tolist()),
            Judge.load(arrays),
            HeldOut.load(arrays),
            {category: [Rule(*rule) for rule in own] for category, own in rules},
        )


def train(
    examples: Sequence[Example],
    parents: Mapping[int, int | None],
    settings: Settings = DEFAULT,
    progress: Callable[[float], None] = unwatched,
    unlabelled: Sequence[Tokens] = (),
    thesaurus: Mapping[str, Sequence[str]] | None = None,
) -> Filer:
    """Learn from examples. `parents` is the whole tree; `progress` gets 0 to 1, and may raise."""
    learner, tree, crew = settings.learner, Tree(parents), Crew(progress)
    targets = Targets.of(examples, tree, settings.labels)
    if not len(targets.categories):
        raise CannotTrain("No document has a category yet: label a few, then train again.")
    space, vectors = Space.learn([example.tokens for example in examples], crew.during(0, 0.15))
    if not vectors.nnz:
        raise CannotTrain("The labelled documents have no words to learn from: label some that do.")

    def learn(vectors: csr_array, targets: Targets, crew: Crew) -> Callable[[csr_array], Floats]:
        return learner.learn(vectors, targets, crew).scores

    trial = folds.held_out(
        learn, vectors, targets, folds.deal(examples, targets), crew.during(0.15, 0.75)
    )
    shortlist = Shortlist.of(trial.scores)
    calibration = Calibration.fit(shortlist, trial.signs, targets.sizes())
    confidences = calibration.confidences(shortlist)
    thresholds = Thresholds.fit(
        shortlist, confidences, trial.signs, targets.sizes(), targets.single_label
    )
    scorer = learner.learn(vectors, targets, crew.during(0.75, 1))
    judge = Judge(tree.nesting(targets.categories), calibration, thresholds)
    verdicts = judge.verdicts(trial.scores, np.ones(len(trial.rows), bool))
    held_out = HeldOut.of(trial, verdicts, targets.categories, len(examples))
    return Filer(settings, targets.categories, space, scorer, Gauge(), judge, held_out, {})
