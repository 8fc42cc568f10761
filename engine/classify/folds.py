"""Cross-validation: the scores that examples get from models that never saw them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.classify.examples import Example
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.crew import Crew

FOLDS = 4
ENOUGH = 20_000  # held-out examples after which further folds no longer move the thresholds
MOST_CELLS = 20_000_000  # held-out examples times categories, which bounds memory

Learn = Callable[[csr_array, Targets, Crew], Callable[[csr_array], Floats]]


class Trial(NamedTuple):
    """The examples that were held out, and their (examples, categories) scores and signs."""

    rows: Ints
    scores: Floats
    signs: Ints


def deal(examples: Sequence[Example], targets: Targets) -> Ints:
    """Each example's fold. Copies stay together, and a rare category is spread over the folds."""
    firsts: dict[int, int] = {}
    first_copies = [
        at if example.group is None else firsts.setdefault(example.group, at)
        for at, example in enumerate(examples)
    ]
    leaders, group = np.unique(first_copies, return_inverse=True)
    members = targets.stated == YES
    rarity = np.argsort(np.argsort(-members.sum(axis=0), kind="stable")) + 1
    rarest = (members[leaders] * rarity).max(axis=1).toarray()
    order = np.lexsort((np.random.default_rng(0).permutation(len(leaders)), rarest))
    return (np.argsort(order) % FOLDS)[group]


def held_out(learn: Learn, vectors: csr_array, targets: Targets, folds: Ints, crew: Crew) -> Trial:
    """Score each fold by what the others teach. Rows past the end of `folds` only teach.

    An example is left out when none of its categories had another member to learn from.
    """
    width = len(targets.categories)
    scores, signs = [np.empty((0, width), np.float32)], [np.empty((0, width), np.int8)]
    rows = [np.empty(0, np.int64)]
    needed = np.flatnonzero(np.cumsum([0, *np.bincount(folds)[:-1]]) < ENOUGH)
    for fold in needed if folds.any() else ():
        taught = np.delete(np.arange(vectors.shape[0]), np.flatnonzero(folds == fold))
        tested = np.random.default_rng(0).permutation(np.flatnonzero(folds == fold))
        tested = tested[: MOST_CELLS // width // len(needed)]
        lesson, truth = targets.rows(taught), targets.rows(tested).contrasted()
        part = crew.during(fold / len(needed), (fold + 1) / len(needed))
        if not lesson.sizes().any():
            continue
        score = learn(vectors[taught], lesson, part)
        has_category = (truth == YES).any(axis=1)
        truth[:, lesson.sizes() == 0] = UNKNOWN
        is_fair = (truth == YES).any(axis=1) == has_category
        scores.append(score(vectors[tested[is_fair]]))
        signs.append(truth[is_fair])
        rows.append(tested[is_fair])
    return Trial(np.concatenate(rows), np.concatenate(scores), np.concatenate(signs))
