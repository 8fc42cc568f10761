"""The textbook preset against calculations by hand."""

from math import exp, hypot, log, log2, log10

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit

from engine.classify.examples import CannotTrain, Example
from engine.classify.methods import Neural
from engine.classify.targets import Targets
from engine.crew import Crew
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.lessons import (
    FINANCE,
    SPORT,
    WEATHER,
    tokens,
    trained,
)

A, B, C = FINANCE, SPORT, WEATHER
CHINA = [
    ("chinese beijing chinese", A),
    ("chinese chinese shanghai", A),
    ("chinese macao", A),
    ("tokyo japan chinese", B),
]
FRUIT = [("apple apple pear", A), ("pear plum", B), ("fig", C)]


def confidences(table, query, method, unlabelled=(), **options):
    examples = [Example(tokens(text), frozenset([category])) for text, category in table]
    others = list(map(tokens, unlabelled))
    filer = trained(examples, others, method=method, preset="textbook", **options)
    [found] = filer.file(analyse([query if isinstance(query, Text) else Text(text=query)]))
    return pytest.approx({one.category: one.confidence for one in found}, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("labels", ["single", "multi"])
def test_naive_bayes(labels):
    a, b = 3 / 4 * (3 / 7) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5
    query = Text("chinese", "chinese chinese tokyo japan unheard")
    assert confidences(CHINA, query, "naive-bayes", labels=labels) == {
        A: a / (a + b),
        B: b / (a + b),
    }


def test_a_round_of_em_carries_a_label_to_a_word_that_no_example_has():
    # "apple fig" is first 2/3 A, which gives A 5/3 apples and 2/3 figs, and B a third of each.
    a, b = 5 / 3 * (5 / 3) / (7 / 3 + 3), 4 / 3 * (4 / 3) / (5 / 3 + 3)
    found = confidences(
        [("apple", A), ("pear", B)], "fig", "naive-bayes", ["apple fig"], em_rounds=1
    )
    assert found == {A: a / (a + b), B: b / (a + b)}


@pytest.mark.parametrize(
    ("form", "idf"),
    [
        ("ratio", lambda df: 3 / df),
        ("log", lambda df: log10(3 / df)),
        ("log2", lambda df: log2(3 / df)),
        ("smooth", lambda df: 1 + log(3 / (1 + df))),
    ],
)
def test_each_idf(form, idf):
    options = {"idf": form, "weighting": "ntn", "measure": "inner-product"}
    expected = {A: 2 * idf(1) ** 2 + idf(2) ** 2, B: idf(2) ** 2, C: 0}
    assert confidences(FRUIT, "apple pear", "knn", **options) == expected


def test_the_preset_alone_is_the_cosine_of_tf_idf_without_unknown_words():
    rare, usual = log10(3), log10(3 / 2)
    a = (2 * rare**2 + usual**2) / hypot(2 * rare, usual) / hypot(rare, usual)
    expected = {A: a, B: usual**2 / (rare**2 + usual**2), C: 0}
    assert confidences(FRUIT, "apple pear unheard", "knn") == expected


@pytest.mark.parametrize(
    ("measure", "a", "b", "c"),
    [
        ("cosine", 3 / 10**0.5, 1 / 2, 0),
        ("jaccard", 3 / 4, 1 / 3, 0),
        ("dice", 6 / 7, 2 / 4, 0),
        ("inner-product", 3, 1, 0),
        ("euclidean", 1 / 2, 1 / (1 + 2**0.5), 1 / (1 + 3**0.5)),
    ],
)
def test_each_measure(measure, a, b, c):
    found = confidences(FRUIT, "apple pear", "knn", weighting="nnn", measure=measure)
    assert found == {A: a, B: b, C: c}


@pytest.mark.parametrize(
    ("weighting", "product"),
    [
        ("bnn", 2),
        ("dnn", 1 + log(1 + log(2)) + 1),
        ("Lnn", (2 + log(2)) / (1 + log(1.5))),
        ("npn", 2 * log10(2) ** 2),
        ("nnu", 3 / (0.8 * 5 / 3 + 0.2 * 2) ** 2),
    ],
)
def test_the_rarer_smart_letters(weighting, product):
    options = {"weighting": weighting, "measure": "inner-product", "k": 1}
    assert confidences(FRUIT, "apple pear", "knn", **options) == {A: product, B: 0, C: 0}


def test_neighbours_vote():
    assert confidences(CHINA, "chinese tokyo", "knn", k=3, voting="majority", weighting="nnn") == {
        A: 2 / 3,
        B: 1 / 3,
    }


def test_rocchio_drops_negative_weights():
    options = {"alpha": 1, "beta": 2, "gamma": 1, "weighting": "nnn", "measure": "inner-product"}
    # For A: apple 3 × 2, pear 3 − 1/2, and plum −1/2, which becomes 0.
    assert confidences(FRUIT, "apple pear plum", "rocchio", **options) == {A: 8.5, B: 5.5, C: 0}


def test_widrow_hoff():
    # For A: w is (0.4, 0.2, 0, 0) after the first example; the second takes 0.04 off pear and plum.
    found = confidences(FRUIT, "apple pear", "widrow-hoff", weighting="nnn", rate=0.1)
    assert found == {A: 0.56, B: 0.2, C: 0}


def test_a_rate_that_runs_away_is_reported():
    with pytest.raises(CannotTrain, match="lower the rate"):
        confidences(FRUIT, "apple", "widrow-hoff", weighting="nnn", rate=9, passes=300)


def test_exponentiated_gradient():
    a, b = expit(0.5), expit(-0.5)  # apple's share after the first example
    a, b = a / (a + (1 - a) * exp(a - 1)), b / (b + (1 - b) * exp(b))
    table = [("apple", A), ("pear", B)]
    assert confidences(table, "apple", "exponentiated-gradient", rate=0.5) == {A: a, B: b}


def test_the_svm_has_the_widest_margin():
    table = [("apple", A), ("pear pear", B)]  # w = (0.4, −0.8), b = 0.6
    found = confidences(table, "apple apple apple pear", "svm", weighting="nnn", cost=100)
    assert found == {A: 1.0, B: -1.0}


def test_with_one_label_the_best_category_is_filed_even_if_its_svm_says_no():
    examples = [Example(tokens(text), frozenset([category])) for text, category in FRUIT]
    [[best, *_]] = trained(examples, preset="textbook").file([tokens("apple plum fig")])
    assert best.filed
    assert best.confidence < 0


def test_maximum_entropy_gives_back_the_observed_shares():
    table = [("apple", A)] * 3 + [("apple", B)] * 2 + [("apple", C)]
    table += [("pear", A), ("pear", B), ("pear", C)]
    assert confidences(table, "apple", "maxent", cost=1e6) == {A: 3 / 6, B: 2 / 6, C: 1 / 6}


def test_thesaurus_codes_meet_by_cross_entropy():
    codes = {"pear": ["fruit"], "plum": ["fruit"], "oak": ["tree"], "fig": ["fruit", "tree"]}
    codes["red wood"] = ["tree"]
    table = [("pear pear oak", A), ("red wood unheard", B)]

    def nearness(fruit):
        return 2 ** (0.75 * log2(fruit) + 0.25 * log2(1 - fruit))

    found = confidences(table, "plum fig", "thesaurus", thesaurus=codes)
    assert found == {A: nearness(3 / 5), B: nearness(1 / 3)}
    with pytest.raises(CannotTrain, match="thesaurus"):
        confidences(table, "plum", "thesaurus", thesaurus={"elm": ["tree"]})


def test_selection_keeps_the_words_of_highest_chi_square_and_normalises_after():
    found = confidences(CHINA, "tokyo chinese", "knn", feature_count=2, weighting="nnc")
    assert found == {A: 0, B: 0.5**0.5}


def test_the_network_learns_what_no_linear_model_can():
    vectors = csr_array(np.float32([[0, 0], [0, 1], [1, 0], [1, 1]]))
    targets = Targets(np.array([A]), csr_array(np.int8([[0], [1], [1], [0]])), np.ones(4, bool))
    network = Neural(passes=200).learn(vectors, targets, Crew())
    assert network.published(vectors)[:, 0] == pytest.approx([0, 1, 1, 0], abs=0.05)
