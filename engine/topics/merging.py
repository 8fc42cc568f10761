"""The periodic pass: groups that began apart and have grown together become one."""

import numpy as np
from numba import njit

from engine.arrays import Bools, Floats, Ints
from engine.topics.items import Items
from engine.topics.rules import BACKGROUND_RANK, QUIET, REACH, Rule
from engine.topics.single_pass import rank

ROUNDS = 6  # the next pass takes up what is left
SMALLEST = 5  # a smaller group has hardly moved since its members were compared; it can be absorbed


def merge(items: Items, grown: Bools, known: int, rule: Rule, fixed: Bools, camps: Ints) -> Ints:
    """Each item's survivor. Only pairs with a grown item can have come closer.

    A `fixed` item always survives. Items of two different camps above 0 never merge. Otherwise one
    in a camp survives, else the larger of the first `known` items, else the earliest.
    """
    places = np.arange(len(grown))
    weight = np.where(places < known, items.sizes, -1)
    standing = np.argsort(np.lexsort((-places, weight, camps > 0, fixed)))
    survivors, names, grown = places, places, grown & (items.sizes >= SMALLEST)
    for _ in range(ROUNDS):
        firsts, seconds = _pairs(items, np.flatnonzero(grown), rule)
        one, other = names[firsts], names[seconds]
        apart = (camps[one] != camps[other]) & (camps[one] > 0) & (camps[other] > 0)
        allowed = ~(apart | fixed[one] & fixed[other])
        if not allowed.any():
            break
        is_bound = (fixed | (camps > 0))[names]
        groups = _unite(firsts[allowed], seconds[allowed], items.sizes, is_bound)
        order = np.lexsort((-standing[names], groups))
        heads = names[order[np.diff(groups[order], prepend=-1) > 0]]
        survivors, names = heads[groups[_places(names, len(places))[survivors]]], heads
        items, grown = items.gather(groups), np.isin(np.arange(len(heads)), groups[firsts[allowed]])
    return survivors


def _places(names: Ints, count: int) -> Ints:
    places = np.zeros(count, int)
    places[names] = np.arange(len(names))
    return places


def _unite(firsts: Ints, seconds: Ints, sizes: Floats, is_bound: Bools) -> Ints:
    """Each item's group. An item goes to a larger one only as it was when it was scored."""
    heads, is_spent = list(range(len(sizes))), [False] * len(sizes)
    for pair in zip(firsts.tolist(), seconds.tolist(), strict=True):
        small, large = sorted(pair, key=sizes.item)
        if not is_spent[small] and heads[large] == large:
            if is_spent[large] and is_bound[small]:  # it may just have absorbed another such
                continue
            heads[small], is_spent[large] = large, True
        is_spent[small] = True
    return np.unique(heads, return_inverse=True)[1]


def _pairs(items: Items, grown: Ints, rule: Rule) -> tuple[Ints, Ints]:
    """The pairs that clear the bar, those furthest above it first."""
    dots = (items.matrix @ items.matrix[grown].T).tocsc()
    scales = items.sizes.clip(1, rule.largest) ** (-rule.growth / 2) / items.lengths()
    scales[items.sizes == 0] = 0
    margins = _margins((dots.data, dots.indices, dots.indptr), grown, scales, items.days, rule)
    above = np.flatnonzero(margins > 1)
    above = above[np.argsort(-margins[above], kind="stable")]
    return grown[np.searchsorted(dots.indptr, above, "right") - 1], dots.indices[above]


@njit(cache=True, nogil=True, error_model="numpy")
def _margins(
    products: tuple[Floats, Ints, Ints], grown: Ints, scales: Floats, days: Floats, rule: Rule
) -> Floats:
    """Each pair's score over its bar."""
    dots, others, bounds = products
    scores, leaders = np.zeros(len(dots)), np.empty(BACKGROUND_RANK)
    for at, item in enumerate(grown):
        leaders[:] = QUIET
        for entry in range(bounds[at], bounds[at + 1]):
            other = others[entry]
            score, age = dots[entry] * scales[item] * scales[other], abs(days[item] - days[other])
            if score > QUIET and age < REACH and other != item:
                scores[entry] = score / np.sqrt(1 + age / rule.patience)
                rank(leaders, scores[entry])
        bar = rule.threshold * (leaders[-1] / QUIET) ** rule.crowding
        scores[bounds[at] : bounds[at + 1]] /= bar
    return scores
