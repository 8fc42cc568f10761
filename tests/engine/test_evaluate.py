import random

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from engine.classify.examples import Example, Suggestion
from engine.classify.methods import METHODS
from engine.classify.settings import Settings
from engine.evaluate import metrics
from engine.evaluate.categories import measure
from engine.evaluate.labelled import Case, Labelled
from engine.evaluate.metrics import Outcome
from engine.evaluate.splits import CannotEvaluate, split
from engine.evaluate.sweeps import trials
from engine.text.analysis import analyse
from engine.text.tokens import Text, Tokens
from tests.news import FINANCE, SPORT, about

NOTHING = Tokens("en", "\n", "\n")
RUSSIAN = "матч гол тренер лига сезон стадион вратарь пенальти болельщики кубок"


def outcome(labels, filed):
    return Outcome(frozenset(labels), [Suggestion(category, 0.9, True) for category in filed])


def examples(*sizes, **rest):
    categories = [category for category, size in enumerate(sizes) for _ in range(size)]
    return [Example(NOTHING, frozenset([category]), **rest) for category in categories]


def case(key, text, *paths, side="train", language="en"):
    [tokens] = analyse([Text(text=text, language=language)])
    return Case(key, tokens, [tuple(path.split("/")) for path in paths], side=side)


def test_the_figures_are_scikit_learns():
    truth, filed = np.random.default_rng(0).random((2, 200, 6)) < 0.3
    truth[:, 5] = False  # filings here count against micro-F1, and not in macro-F1
    pairs = zip(truth, filed, strict=True)
    outcomes = [outcome(*(np.flatnonzero(row).tolist() for row in pair)) for pair in pairs]
    found = metrics.figures(outcomes)
    assert found["micro_f1"] == pytest.approx(f1_score(truth, filed, average="micro"))
    macro = f1_score(truth[:, :5], filed[:, :5], average="macro")
    assert found["macro_f1"] == pytest.approx(macro)
    each = [(t.precision, t.recall, t.f1, t.labelled) for t in metrics.tallies(outcomes).values()]
    expected = precision_recall_fscore_support(truth[:, :5], filed[:, :5])
    assert np.allclose(each[:5], np.column_stack(expected))
    assert each[5] == (0, None, 0, 0)


def test_accuracy_is_of_the_best_suggestion_whether_or_not_it_is_filed():
    unsure = Outcome(frozenset([1]), [Suggestion(1, 0.2, False)])
    found = metrics.figures([unsure, outcome([1], [2, 1]), outcome([1], []), outcome([1, 2], [2])])
    assert found["accuracy"] == 0.5


def test_with_one_label_each_the_confusion_matrix_is_the_usual_one():
    labels, filings = np.random.default_rng(0).integers(4, size=(2, 100)).tolist()
    cells = metrics.confusion(outcome([a], [b]) for a, b in zip(labels, filings, strict=True))
    found = [[cells[row, column] for column in range(4)] for row in range(4)]
    assert found == confusion_matrix(labels, filings).tolist()


def test_labels_and_filings_that_find_no_partner_meet_no_category():
    cells = metrics.confusion([outcome([1, 2, 3], [1, 4]), outcome([1], [1, 2])])
    assert cells == {(1, 1): 2, (2, 4): 1, (3, None): 1, (None, 2): 1}


def test_a_quarter_of_each_category_is_held_out_and_the_seed_decides_which():
    given = examples(40, 8, 3)
    first, again, other = (split(given, [""] * 51, seed) for seed in (0, 0, 1))
    assert sorted(min(given[at].yes) for at in first.test) == [0] * 10 + [1] * 2
    assert sorted(first.train + first.test) == list(range(51))
    assert first == again and first.test != other.test


@pytest.mark.parametrize("seed", range(3))
def test_copies_stay_on_one_side(seed):
    texts = [about(FINANCE, at) for at in range(12)] * 2
    labelled = Labelled.of([case(at, text, "News", side="") for at, text in enumerate(texts)])
    drawn = split(labelled.examples, [""] * len(texts), seed)
    assert drawn.test and {texts[at] for at in drawn.test}.isdisjoint(texts[i] for i in drawn.train)


def test_a_given_split_is_honoured_and_other_sides_are_left_out():
    found = split(examples(5), ["test", "train", "dev", "", "test"])
    assert (found.train, found.test, found.is_given) == ([1, 3], [0, 4], True)


def test_incomplete_documents_teach_but_are_never_tested_on():
    found = split(examples(20, complete=False) + examples(8), [""] * 28)
    assert set(range(20)) < set(found.train) and len(found.test) == 2
    with pytest.raises(CannotEvaluate, match="complete"):
        split(examples(20, complete=False), [""] * 20)


def test_a_smaller_sample_lies_within_a_larger_one():
    whole = split(examples(200), [""] * 200)
    small, large = whole.sample(10, 5), whole.sample(80, None)
    assert (len(small.train), len(small.test), large.test) == (10, 5, whole.test)
    assert set(small.train) < set(large.train) < set(whole.train)


def test_a_report_names_the_wrong_label_and_the_language_that_fails():
    topics = {"Economy/Finance": FINANCE, "Sport": SPORT}
    cases = [
        case(f"{path}-{at}", about(words, at), path, side="train" if at < 20 else "test")
        for path, words in topics.items()
        for at in range(25)
    ]
    cases.append(case("slip", about(SPORT, 99), "Economy/Finance", side="test"))
    cases.append(case("both", about(FINANCE, 99), "Economy", "Economy/Finance", side="test"))
    cases.append(case("ru", about(RUSSIAN, 0), "Sport", side="test", language="ru"))
    random.Random(0).shuffle(cases)
    labelled = Labelled.of(cases)
    report = measure(labelled, split(labelled.examples, [c.side for c in cases]), Settings.of({}))

    [suspect] = report["likely_wrong_labels"]
    assert (suspect["id"], suspect["filed"]) == ("slip", "Sport")
    languages = [(one["language"], one["recall"], one["documents"]) for one in report["languages"]]
    assert languages == [("en", 11 / 12, 12), ("ru", 0, 1)]
    categories = [
        (one["category"], one["precision"], one["recall"]) for one in report["categories"]
    ]
    assert categories == [("Economy/Finance", 1, 6 / 7), ("Sport", 5 / 6, 5 / 6)]
    assert {"labelled": "Sport", "filed": None, "documents": 1} in report["confusion"]


def test_the_sweeps_try_every_method_with_settings_that_training_accepts():
    plan = list(trials(40))
    assert {Settings.of(trial.options).method for trial in plan} == set(METHODS)
    assert [trial.examples for trial in plan if trial.sweep == "labels"] == [10, 20, 40]
    assert [trial.value for trial in plan if trial.sweep == "k"] == [1, 3, 10, 30]
