"""One pass in which each item joins the nearest group or founds a new one.

A centroid is the sum of its members, so an item's product with it is the sum of its products with
them. One inverted index, to which each item adds its terms, thus serves every centroid as it moves.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from engine.arrays import Floats, Ints
from engine.topics.items import Items
from engine.topics.rules import BACKGROUND_RANK, MEMORY, QUIET, REACH, Rule


class Passage(NamedTuple):
    """Each has a value for each item. Scores and cosines are at least `QUIET`."""

    groups: Ints  # numbered in the order of their founding
    nearest: Ints  # the group with the best cosine within `MEMORY`, other than its own; or -1
    scores: Floats  # with its best group, joined or not
    lags: Floats  # the days between the two
    echoes: Floats  # its best cosine with any group within `MEMORY`


@njit(inline="always")
def rank(leaders: Floats, score: float) -> None:
    for at in range(len(leaders)):
        if score > leaders[at]:
            score, leaders[at] = leaders[at], score


@njit(cache=True, nogil=True, error_model="numpy")
def _pass(
    rows: tuple[Floats, Ints, Ints],
    starts: Ints,
    sizes: Floats,
    days: Floats,
    settled: int,
    rule: Rule,
    runs_on: bool,
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    weights, terms, bounds = rows
    # The inverted index: term t has its postings from `starts[t]` to `ends[t]`.
    holders, amounts = np.empty(len(terms), np.uint32), np.empty(len(terms), np.float32)
    ends, total = starts.copy(), len(days)
    groups, nearest = np.full((2, total), -1)
    scores, echoes = np.full((2, total), QUIET)
    lags = np.zeros(total)
    # A product times `scale` is the cosine; times `ceiling`, it bounds both cosine and score.
    dots, scale, ceiling = np.zeros((3, total), np.float32)
    squares, size, day, discount = np.zeros((4, total))
    leaders = np.zeros(BACKGROUND_RANK)  # the best scores, highest first
    founded = 0
    for item in range(total):
        square = 0.0
        for entry in range(bounds[item], bounds[item + 1]):
            square += weights[entry] ** 2
        group, shared = founded, 0.0
        if item >= settled and square > 0:
            for entry in range(bounds[item], bounds[item + 1]):
                weight = np.float32(weights[entry] / np.sqrt(square))
                for at in range(starts[terms[entry]], ends[terms[entry]]):
                    dots[holders[at]] += weight * amounts[at]
            leaders[:] = QUIET
            echo = second_echo = least = QUIET
            closest = second_closest = -1
            for other in range(founded - 1, -1, -1):  # the newest are likeliest to raise `least`
                if dots[np.uint32(other)] * ceiling[np.uint32(other)] <= least:
                    continue
                cosine, age = dots[other] * scale[other], days[item] - day[other]
                if -REACH < age < MEMORY and cosine > second_echo:
                    second_echo, second_closest = cosine, other
                    if cosine > echo:
                        echo, closest, second_echo, second_closest = cosine, other, echo, closest
                if abs(age) < REACH:
                    score = cosine * discount[other] / np.sqrt(1 + abs(age) / rule.patience)
                    if score > leaders[0]:
                        group, shared, lags[item] = other, dots[other] * np.sqrt(square), abs(age)
                    if score > leaders[-1]:
                        rank(leaders, score)
                least = min(second_echo, leaders[-1])
            dots[:founded].fill(0)
            scores[item], echoes[item] = leaders[0], echo
            if leaders[0] <= rule.threshold * (leaders[-1] / QUIET) ** rule.crowding:
                group, shared = founded, 0.0
            nearest[item] = second_closest if closest == group else closest

        groups[item] = group
        for entry in range(bounds[item], bounds[item + 1]):
            at = ends[terms[entry]]
            holders[at], amounts[at] = group, weights[entry]
            ends[terms[entry]] += 1
        size[group] += sizes[item]
        if group == founded:
            day[group] = days[item]
            founded += 1
        elif runs_on:
            day[group] = max(day[group], days[item])
        else:
            day[group] += (days[item] - day[group]) * sizes[item] / size[group]
        squares[group] += square + 2 * shared
        scale[group] = 1 / np.sqrt(squares[group]) if squares[group] else 0
        discount[group] = min(max(size[group], 1), rule.largest) ** -rule.growth
        ceiling[group] = scale[group] * max(discount[group], 1)
    return groups, nearest, scores, lags, echoes


def single_pass(items: Items, settled: int, rule: Rule) -> Passage:
    """Group the items in order. Each of the first `settled` is a group already."""
    matrix = items.matrix
    postings = np.bincount(matrix.indices, minlength=matrix.shape[1])
    starts = (postings.cumsum() - postings).astype(np.uint32)
    # Unsigned indexes spare the kernel a test for negative ones.
    rows = (matrix.data, matrix.indices.astype(np.uint32), matrix.indptr.astype(np.uint32))
    return Passage(*_pass(rows, starts, items.sizes, items.days, settled, rule, items.runs_on))
