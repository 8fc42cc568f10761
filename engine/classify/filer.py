"""Train a model on examples, and file documents with it."""

import json
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints, pack, unpack
from engine.classify import training
from engine.classify.blend import Blend
from engine.classify.calibration import Shortlist
from engine.classify.examples import CannotTrain, Example, Explanation, Reason, Rule, Suggestion
from engine.classify.held_out import HeldOut
from engine.classify.judge import Judge, Verdicts
from engine.classify.reader import Reader, Reading
from engine.classify.settings import Settings
from engine.classify.space import BATCH
from engine.classify.targets import Targets
from engine.classify.thresholds import Thresholds
from engine.classify.tree import Tree
from engine.crew import Crew, unwatched
from engine.speech import gettext
from engine.text.tokens import Tokens

FORMAT = 1
DEFAULT = Settings.of({})
NO_LIMITS: Mapping[int, float] = {}
NO_VECTORS: Floats = np.empty((0, 0), np.float32)


@dataclass(frozen=True)
class Filer:
    settings: Settings
    categories: Ints  # the id of each column
    reader: Reader
    judge: Judge
    held_out: HeldOut
    rulebook: Mapping[int, list[Rule]]
    blend: Blend | None = None  # only in a `Panel`; then documents come with their `vectors`

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def thresholds(self) -> Thresholds:
        return self.judge.thresholds

    @property
    def share(self) -> float:
        """How much of a score comes from meaning."""
        return self.blend.share if self.blend else 0.0

    def file(
        self,
        documents: Sequence[Tokens],
        limits: Mapping[int, float] = NO_LIMITS,
        without: Collection[int] = (),
        vectors: Floats = NO_VECTORS,
    ) -> list[list[Suggestion]]:
        """For each document, best first: its filings, and the best others up to three in all.

        `limits` are categories' own thresholds, and those in `without` are never listed. A document
        that has nothing in common with the examples gets an empty list.
        """
        found = []
        for at in range(0, len(documents), BATCH):
            reading = self._read(documents[at : at + BATCH], vectors[at : at + BATCH])
            columns, confidences, _, filed, shown = self._verdicts(reading, limits, without)
            shown &= reading.known[:, None]
            fields = (self.categories.take(columns[shown]), confidences[shown], filed[shown])
            suggestions = map(Suggestion, *(field.tolist() for field in fields))
            found += [list(islice(suggestions, count)) for count in shown.sum(axis=1).tolist()]
        return found

    def threshold(self, category: int) -> float | None:
        """The least confidence that is filed, or None for a category that was not learned."""
        own = self.thresholds.limits[self.categories == category]
        return float(own[0]) if len(own) else None

    def rules(self, category: int) -> list[Rule]:
        return list(self.rulebook.get(category, ()))

    def explain(
        self,
        document: Tokens,
        category: int,
        limits: Mapping[int, float] = NO_LIMITS,
        without: Collection[int] = (),
        vectors: Floats = NO_VECTORS,
    ) -> Explanation:
        """Why a document is filed in a category, or why not."""
        if (usual := self.threshold(category)) is None:
            return Explanation(0.0, 1.0, "unlearned", [0.0] * len(document.terms.split()))
        column = self.categories.tolist().index(category)
        threshold = math.inf if category in without else limits.get(category, usual)
        scores, _, familiar = reading = self._read([document], vectors)
        ranking = Shortlist.of(scores, len(self.categories))
        confidence = self.judge.confidences(ranking)[ranking.columns == column].item()
        verdicts = self._verdicts(reading, limits, without)

        reason: Reason = "below" if confidence < threshold else "outranked"
        if column in verdicts.columns[verdicts.filed]:
            reason = "filed"
        elif not (familiar & self.thresholds.fitting(Shortlist.of(scores))).item():
            reason = "unfamiliar"
        weights = [(1 - self.share) * one for one in self.reader.weights(document, column)]
        return Explanation(confidence, threshold, reason, weights)

    def _read(self, documents: Sequence[Tokens], vectors: Floats) -> Reading:
        reading = self.reader.read(documents)
        return self.blend.mix(reading, self.blend.sense.read(vectors)) if self.blend else reading

    def _verdicts(
        self, reading: Reading, limits: Mapping[int, float], without: Collection[int]
    ) -> Verdicts:
        own = {at: limits[one] for at, one in enumerate(self.categories.tolist()) if one in limits}
        barred = np.isin(self.categories, list(without))
        return self.judge.limited(own).verdicts(reading.scores, reading.familiar, barred)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {
            "settings": json.dumps(self.settings.options()).encode(),
            "rules": json.dumps(list(self.rulebook.items())).encode(),
            "categories": self.categories,
        }
        for part in (self.reader, self.judge, self.held_out):
            arrays |= part.arrays()
        return pack(arrays, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filer":
        arrays = unpack(data, FORMAT)
        settings = Settings.of(json.loads(arrays["settings"].item()))
        rules = json.loads(arrays["rules"].item())
        return cls(
            settings,
            arrays["categories"],
            Reader.load(arrays, settings),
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
    return study(examples, parents, settings, Crew(progress), unlabelled, thesaurus)[0]


def study(
    examples: Sequence[Example],
    parents: Mapping[int, int | None],
    settings: Settings,
    crew: Crew,
    unlabelled: Sequence[Tokens] = (),
    thesaurus: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Filer, training.Evidence]:
    """A filer, and the evidence on which a `Panel` can build."""
    tree = Tree(parents)
    targets = Targets.of(examples, tree, settings.labels)
    if not len(targets.categories):
        raise CannotTrain(gettext("No document has a category yet: label a few, then train again."))
    learned, evidence = training.learn(
        examples, targets, tree, settings, crew, unlabelled, thesaurus
    )
    return Filer(settings, targets.categories, *learned), evidence
