import numpy as np
import pytest

from engine.classify.c45 import Node, Table, grow
from engine.classify.examples import Example
from engine.classify.pruning import error_rate, prune
from engine.search.evaluator import Evaluator
from engine.search.index import Record
from engine.search.reader import Reader
from engine.text.analysis import analyse
from tests.lessons import (
    FINANCE,
    ROWING,
    WEATHER,
    tokens,
    trained,
)

OUTLOOK, TEMPERATURE, HUMIDITY, WINDY = range(4)
SUNNY, OVERCAST, RAIN = range(3)
GOLF = [  # Quinlan's table; the last column is whether to play
    (SUNNY, 75, 70, 1, 1),
    (SUNNY, 80, 90, 1, 0),
    (SUNNY, 85, 85, 0, 0),
    (SUNNY, 72, 95, 0, 0),
    (SUNNY, 69, 70, 0, 1),
    (OVERCAST, 72, 90, 1, 1),
    (OVERCAST, 83, 78, 0, 1),
    (OVERCAST, 64, 65, 1, 1),
    (OVERCAST, 81, 75, 0, 1),
    (RAIN, 71, 80, 1, 0),
    (RAIN, 65, 70, 1, 0),
    (RAIN, 75, 80, 0, 1),
    (RAIN, 68, 80, 0, 1),
    (RAIN, 70, 96, 0, 1),
]


def table_of(cases, nominal=()):
    cases = np.array(cases, float)
    return Table(cases[:, :-1], cases[:, -1], nominal), np.arange(len(cases))


def shape(node):
    if not node.branches:
        return node.counts.tolist()
    return (node.column, node.threshold, *map(shape, node.branches))


def test_the_golf_table_gives_quinlans_tree():
    table, rows = table_of(GOLF, [OUTLOOK, WINDY])
    sunny, overcast, rain = (HUMIDITY, 75, [0, 2], [3, 0]), [0, 4], (WINDY, None, [0, 3], [2, 0])
    assert shape(prune(grow(table, rows), table, rows)) == (OUTLOOK, None, sunny, overcast, rain)


def test_a_test_needs_two_cases_in_two_branches():
    table, rows = table_of([(0, 0), (0, 0), (0, 0), (1, 1)])
    assert shape(grow(table, rows)) == [3, 1]
    assert shape(grow(table, rows, least_cases=1)) == (0, 0, [3, 0], [0, 1])


def test_gain_ratio_passes_over_a_column_of_many_values():
    # Column 0 has the higher gain, 1 bit against 0.66, but over six values.
    cases = [(at // 2, at < 5, at % 2, at < 6) for at in range(12)]
    assert grow(*table_of(cases, [0, 1, 2])).column == 1


def test_a_high_ratio_with_less_than_average_gain_is_passed_over():
    # Gain and ratio: 0.05 and 0.18 for column 0; 0.12 and 0.12 for column 1.
    cases = [(at < 2, at < 14 or at >= 34, at < 20) for at in range(40)]
    assert grow(*table_of(cases)).column == 1


def test_pruning_replaces_a_subtree_that_rests_on_one_case():
    rates = [error_rate(*pair, 0.25) for pair in [(0, 6), (0, 9), (0, 1)]]
    assert rates == pytest.approx([0.206, 0.143, 0.750], abs=0.001)
    table, rows = table_of([(0, 0)] * 6 + [(1, 0)] * 9 + [(2, 1)], [0])
    tree = grow(table, rows)
    assert shape(tree) == (0, None, [6, 0], [9, 0], [0, 1])
    assert shape(prune(tree, table, rows)) == [15, 1]


def test_pruning_raises_a_branch_that_does_the_work_of_its_parent():
    table, rows = table_of([(0, 0, 0), (0, 1, 1)] * 10 + [(1, 1, 1)] * 3)
    leaf = Node(np.zeros(2, int))
    tree = Node(leaf.counts, 0, 0, (Node(leaf.counts, 1, 0, (leaf, leaf)), leaf))
    assert shape(prune(tree, table, rows)) == (1, 0, [10, 0], [0, 13])
    assert prune(tree, table, rows, raising=False).column == 0


def test_rules_are_written_words_and_find_what_they_claim():
    texts = {
        FINANCE: ["Banking news"] * 9 + ["R&D news"] * 5,
        ROWING: ["river Banking news"] * 4 + ["river news"] * 3,
        WEATHER: ["news"] * 12,
    }
    examples = [Example(tokens(text), frozenset([c])) for c, own in texts.items() for text in own]
    filer = trained(examples, method="c45")
    assert filer.rules(FINANCE) == [("Banking NOT river", 9, 9), ('"R&D"', 5, 5)]
    assert filer.rules(WEATHER) == [('NOT "R&D" NOT Banking NOT river', 12, 12)]
    index = Reader.of(Record(at + 1, one.tokens) for at, one in enumerate(examples))
    for query, covered, _ in (rule for category in texts for rule in filer.rules(category)):
        assert index.count(Evaluator(index, analyse).matching(query)) == covered
    assert trained(examples).rules(FINANCE) == []
