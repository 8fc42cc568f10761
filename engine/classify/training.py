"""The steps of training, which are the same for every method."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Floats, Ints
from engine.classify import folds
from engine.classify.examples import CannotTrain, Example, Rule
from engine.classify.field import Field
from engine.classify.forest import Forest
from engine.classify.gate import Gate
from engine.classify.gauge import Gauge
from engine.classify.held_out import HeldOut
from engine.classify.judge import Judge
from engine.classify.reader import Reader
from engine.classify.rules import rules_of
from engine.classify.selected import Selected
from engine.classify.settings import Settings
from engine.classify.space import BATCH, Space
from engine.classify.targets import YES, Targets
from engine.classify.tree import Tree
from engine.crew import Crew
from engine.speech import gettext
from engine.text.tokens import Tokens

FEWEST_GAUGED = 10  # held-out members; the scores of fewer show mostly which category lost one


class Learned(NamedTuple):
    reader: Reader
    judge: Judge
    held_out: HeldOut
    rulebook: Mapping[int, list[Rule]]


class Evidence(NamedTuple):
    """What the held-out figures rest on."""

    targets: Targets
    dealt: Ints  # each example's fold
    trial: folds.Trial
    familiar: Bools  # of each example in the trial


def _gauge(model: Selected, trial: folds.Trial, vectors: csr_array, targets: Targets) -> Gauge:
    blank = float(model.scores(csr_array((1, vectors.shape[1]), dtype=np.float32)).max())
    if np.sum(trial.signs == YES) >= (FEWEST_GAUGED if len(targets.categories) > 1 else 1):
        return Gauge.fit(trial.scores, trial.signs, blank)
    members = np.unique(targets.members().nonzero()[0])[:BATCH]
    return Gauge.fit(model.scores(vectors[members]), targets.rows(members).signs(), blank)


def learn(
    examples: Sequence[Example],
    targets: Targets,
    tree: Tree,
    settings: Settings,
    crew: Crew,
    unlabelled: Sequence[Tokens],
    thesaurus: Mapping[str, Sequence[str]] | None,
) -> tuple[Learned, Evidence]:
    dealt, documents = folds.deal(examples, targets), [example.tokens for example in examples]
    if settings.learner.is_semi_supervised:
        documents, targets = [*documents, *unlabelled], targets.with_unlabelled(len(unlabelled))
    recipe, is_textbook = settings.recipe, settings.is_textbook
    space, vectors = Space.learn(documents, crew.during(0, 0.15), recipe, is_textbook, thesaurus)
    if not vectors.nnz:
        raise CannotTrain(_no_features(settings, bool(thesaurus)))

    def teach(vectors: csr_array, targets: Targets, crew: Crew) -> Callable[[csr_array], Floats]:
        return Selected.learn(settings, vectors, targets, crew).scores

    trial = folds.held_out(teach, vectors, targets, dealt, crew.during(0.15, 0.75))
    model = Selected.learn(settings, vectors, targets, crew.during(0.75, 1))
    gauge, gates, nesting = Gauge(), list[Gate | Field](), tree.nesting(targets.categories)
    if settings.is_textbook:
        judge = Judge.untuned(targets, nesting, settings.learner)
    else:
        if not settings.is_on_scale:
            gauge = _gauge(model, trial, vectors, targets)
            trial = trial._replace(scores=gauge.read(trial.scores))
            gates.append(Gate.learn(documents, targets))
        judge = Judge.fit(trial, targets, nesting, has_floor=settings.is_on_scale)
        gates += filter(None, [Field.learn(documents, targets, unlabelled)])

    reader = Reader(space, model, gauge, gates)
    familiar = (reader.admits(documents) & (np.diff(vectors.indptr) > 0)).take(trial.rows)
    verdicts = judge.verdicts(trial.scores, familiar)
    held_out = HeldOut.of(trial, verdicts, targets.categories, len(examples))
    rulebook = {}
    if isinstance(model.scorer, Forest):
        kept = slice(None) if model.features is None else model.features
        rulebook = rules_of(
            model.scorer, vectors[:, kept], targets, space.hashes()[kept], documents
        )
    crew.progress(1)
    return Learned(reader, judge, held_out, rulebook), Evidence(targets, dealt, trial, familiar)


def _no_features(settings: Settings, has_thesaurus: bool) -> str:
    if has_thesaurus and settings.recipe.features == "codes":
        return gettext(
            "No word of the labelled documents is in the thesaurus: upload one that has some."
        )
    if not settings.recipe.counts("words") and "features" in settings.options():
        return gettext(
            "The labelled documents have none of the chosen features: add words to them."
        )
    return gettext("The labelled documents have no words to learn from: label some that do.")
