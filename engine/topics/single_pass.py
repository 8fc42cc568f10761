"""One pass in which each item joins the nearest group or founds a new one.

A centroid is the sum of its members, so an item's product with it is the sum of its products with
them. One inverted index of the items thus serves every centroid as it moves.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.topics.rules import MEMORY, REACH, Rule

BACKGROUND_RANK = 8  # deep enough that the few pieces of one story are not its background
LARGEST_SIZE = 20.0  # growth counts up to here, as far as the labelled events go

Sparse = tuple[Floats, Ints, Ints]


class Items(NamedTuple):
    """Documents, events or topics: each is the sum of `size` documents' vectors."""

    matrix: csr_array
    sizes: Floats
    days: Floats


class Passage(NamedTuple):
    groups: Ints  # of each item, numbered in the order of their founding
    scores: Floats  # of each item with its best group, joined or not
    echoes: Floats  # each item's best cosine with any group within `MEMORY`


@njit(cache=True, nogil=True, error_model="numpy")
def _pass(
    rows: Sparse, postings: Sparse, sizes: Floats, days: Floats, settled: int, rule: Rule
) -> tuple[Ints, Floats, Floats]:
    (weights, terms, bounds), (amounts, holders, starts) = rows, postings
    total = len(days)
    groups, scores, echoes = np.empty(total, np.uint32), np.zeros(total), np.zeros(total)
    dots, squares, scale = np.zeros(total), np.zeros(total), np.zeros(total)
    size, day, discount = np.zeros(total), np.zeros(total), np.zeros(total)
    leaders = np.zeros(BACKGROUND_RANK)  # the best scores, highest first
    founded = 0
    for item in range(total):
        square = 0.0
        for entry in range(bounds[item], bounds[item + 1]):
            square += weights[entry] ** 2
        group, shared = founded, 0.0
        if item >= settled and square > 0:
            for entry in range(bounds[item], bounds[item + 1]):
                weight, at = weights[entry] / np.sqrt(square), np.uint64(starts[terms[entry]])
                while holders[at] < item:  # it ends at the item's own posting
                    dots[groups[np.uint32(holders[at])]] += weight * amounts[at]
                    at += np.uint64(1)
            leaders[:] = 0
            floor, echo = rule.quiet, 0.0
            for other in range(founded):
                cosine = dots[other] * scale[other]
                if cosine <= floor and cosine <= echo:
                    continue
                age = days[item] - day[other]
                if -REACH < age < MEMORY:
                    echo = max(echo, cosine)
                if abs(age) < REACH:
                    score = cosine * discount[other] / np.sqrt(1 + abs(age) / rule.patience)
                    if score > leaders[0]:
                        group, shared = other, dots[other] * np.sqrt(square)
                    if score > leaders[-1]:
                        for rank in range(BACKGROUND_RANK):
                            if score > leaders[rank]:
                                score, leaders[rank] = leaders[rank], score
                        floor = max(floor, leaders[-1])
            dots[:founded] = 0
            scores[item], echoes[item] = leaders[0], echo
            if leaders[0] <= rule.threshold * (floor / rule.quiet) ** rule.crowding:
                group, shared = founded, 0.0

        groups[item] = group
        size[group] += sizes[item]
        if group == founded:
            day[group] = days[item]
            founded += 1
        elif rule.runs_on:
            day[group] = max(day[group], days[item])
        else:
            day[group] += (days[item] - day[group]) * sizes[item] / size[group]
        squares[group] += square + 2 * shared
        scale[group] = 1 / np.sqrt(squares[group]) if squares[group] else 0
        discount[group] = min(max(size[group], 1), LARGEST_SIZE) ** -rule.growth
    return groups, scores, echoes


def single_pass(items: Items, settled: int, rule: Rule) -> Passage:
    """Group the items in order. Each of the first `settled` is a group already."""
    rows, postings = ((m.data, m.indices, m.indptr) for m in (items.matrix, items.matrix.tocsc()))
    groups, scores, echoes = _pass(rows, postings, items.sizes, items.days, settled, rule)
    return Passage(groups.astype(np.int64), scores, echoes)
