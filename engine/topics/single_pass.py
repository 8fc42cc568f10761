"""One pass in which each item joins the nearest group or founds a new one.

A centroid is the sum of its members, so an item's product with it is the sum of its products with
them. One inverted index, to which each item adds its terms, thus serves every centroid as it moves.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from engine.arrays import Floats, Ints
from engine.topics.items import Items
from engine.topics.rules import BACKGROUND_RANK, LONE_TERM, MEMORY, QUIET, REACH, Rule

# Each term's start and end, and each posting's group and weight.
Index = tuple[Ints, Ints, Ints, Floats]


class Passage(NamedTuple):
    """Each has a row for each item.

    An item's two rivals are the groups with its best score and with its best cosine, as they were
    when it came. They are often the same, and one that is not above `QUIET` has only zeros.
    """

    groups: Ints  # numbered in the order of their founding
    nearest: Ints  # the group with the best cosine within `MEMORY`, other than its own; or -1
    scores: Floats  # with the group that it joined, or 0
    echoes: Floats  # its cosine with each rival, once its terms are weighed by their freshness
    lags: Floats  # the days between it and each rival
    sizes: Floats  # of each rival


@njit(inline="always")
def rank(leaders: Floats, score: float) -> None:
    for at in range(len(leaders)):
        if score > leaders[at]:
            score, leaders[at] = leaders[at], score


@njit
def _shares_two(terms: Ints, index: Index, group: int) -> bool:
    starts, ends, holders, _ = index
    shared = 0
    for term in terms:
        shared += group in holders[starts[term] : ends[term]]
        if shared == 2:
            return True
    return False


@njit(error_model="numpy", fastmath=True)
def _fresh_products(
    weights: Floats,
    terms: Ints,
    index: Index,
    rivals: tuple[int, int],
    day: float,
    days: Floats,
    patience: float,
) -> tuple[float, float]:
    """An item's products with two groups, after its weight has moved to its fresh terms.

    A term's freshness is the share of its weight so far that lies near this day. It is low for an
    outlet's name or a town, which come up all year. Terms never seen before keep their weight.
    """
    starts, ends, holders, amounts = index
    first = second = before = after = 0.0
    for entry, term in enumerate(terms):
        total = near = in_first = in_second = 0.0
        for at in range(starts[term], ends[term]):
            age = day - days[holders[at]]
            amount = amounts[at] * (age > -REACH) * (age < MEMORY)
            total += amount
            near += amount * patience / (patience + abs(age))
            in_first += amounts[at] * (holders[at] == rivals[0])
            in_second += amounts[at] * (holders[at] == rivals[1])
        if total > 0:
            fresh = weights[entry] * np.sqrt((near + QUIET) / (total + QUIET))
            first, second = first + fresh * in_first, second + fresh * in_second
            before, after = before + weights[entry] ** 2, after + fresh**2
    restored = np.sqrt(before / after) if after else 0.0
    return first * restored, second * restored


@njit(cache=True, nogil=True, error_model="numpy")
def _pass(
    rows: tuple[Floats, Ints, Ints],
    starts: Ints,
    sizes: Floats,
    days: Floats,
    settled: int,
    rule: Rule,
    runs_on: bool,
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats]:
    weights, terms, bounds = rows
    # The inverted index: term t has its postings from `starts[t]` to `ends[t]`.
    holders, amounts = np.empty(len(terms), np.uint32), np.empty(len(terms), np.float32)
    ends, total = starts.copy(), len(days)
    groups, nearest = np.full((2, total), -1)
    scores = np.zeros(total)
    echoes, lags, rival_sizes = np.zeros((3, total, 2))
    index = (starts, ends, holders, amounts)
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
            best = closest = second_closest = -1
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
                        best = other
                    if score > leaders[-1]:
                        rank(leaders, score)
                least = min(second_echo, leaders[-1])
            own = slice(bounds[item], bounds[item + 1])
            if (
                best >= 0
                and leaders[0] > rule.threshold * (leaders[-1] / QUIET) ** rule.crowding
                and (dots[best] * scale[best] >= LONE_TERM or _shares_two(terms[own], index, best))
            ):
                group, shared, scores[item] = best, dots[best] * np.sqrt(square), leaders[0]
            dots[:founded].fill(0)
            nearest[item] = second_closest if closest == group else closest
            if not runs_on:  # topics have no novelty
                rivals = (best, closest)
                products = _fresh_products(
                    weights[own], terms[own], index, rivals, days[item], day, rule.patience
                )
                for side, rival in enumerate(rivals):
                    if rival >= 0:
                        echoes[item, side] = products[side] * scale[rival] / np.sqrt(square)
                        lags[item, side] = abs(days[item] - day[rival])
                        rival_sizes[item, side] = size[rival]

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
    return groups, nearest, scores, echoes, lags, rival_sizes


def single_pass(items: Items, settled: int, rule: Rule) -> Passage:
    """Group the items in order. Each of the first `settled` is a group already."""
    matrix = items.matrix
    postings = np.bincount(matrix.indices, minlength=matrix.shape[1])
    starts = (postings.cumsum() - postings).astype(np.uint32)
    # Unsigned indexes spare the kernel a test for negative ones.
    rows = (matrix.data, matrix.indices.astype(np.uint32), matrix.indptr.astype(np.uint32))
    return Passage(*_pass(rows, starts, items.sizes, items.days, settled, rule, items.runs_on))
