import math
import subprocess
import sys

import numpy as np
import pytest

from engine.classify import folds
from engine.classify.examples import CannotTrain, Example
from engine.classify.filer import Filer, train
from engine.classify.targets import NO, UNKNOWN, YES, Targets
from engine.classify.tree import Tree
from tests.lessons import (
    FINANCE,
    PARENTS,
    ROWING,
    SOUP,
    SPORT,
    TENNIS,
    WEATHER,
    WORDS,
    each_of,
    filed,
    invented,
    tokens,
    trained,
)


@pytest.mark.parametrize(
    ("texts", "yes", "missing"),
    [
        ([], [], "No document has a category"),
        (["bank"], [], "No document has a category"),
        (["bank"], [999], "No document has a category"),
        (["", "!"], [FINANCE], "no words"),
    ],
)
def test_training_says_what_is_missing(texts, yes, missing):
    with pytest.raises(CannotTrain, match=missing):
        train([Example(tokens(text), frozenset(yes)) for text in texts], PARENTS)


def test_a_corpus_of_single_labels_files_a_document_once():
    filer = train(each_of(FINANCE, TENNIS, WEATHER), PARENTS)
    assert len(filed(filer, f"{WORDS[FINANCE]} {WORDS[TENNIS]}")) == 1


def test_a_corpus_of_several_labels_lists_every_filing_even_past_three():
    leaves = (FINANCE, TENNIS, ROWING, WEATHER)
    filer = train(each_of(*leaves) + invented(FINANCE, WEATHER) + invented(*leaves), PARENTS)
    assert filed(filer, f"{WORDS[FINANCE]} {WORDS[WEATHER]}") == {FINANCE, WEATHER}
    assert filed(filer, " ".join(WORDS[leaf] for leaf in leaves)) == set(leaves)


@pytest.mark.parametrize("complete", [True, False])
def test_a_document_may_stop_at_a_parent_but_never_lists_the_parent_of_its_filing(complete):
    filer = train(each_of(FINANCE, SPORT, TENNIS, ROWING, complete=complete), PARENTS)
    assert filed(filer, WORDS[SPORT]) == {SPORT}
    [found] = filer.file([tokens(f"{WORDS[TENNIS]} {WORDS[TENNIS]} coach stadium medal fans")])
    assert [one.category for one in found if one.filed] == [TENNIS]
    assert SPORT not in [one.category for one in found]


def test_labels_become_targets_that_agree_with_the_tree():
    def example(yes, no=(), complete=False):
        return Example(tokens(""), frozenset(yes), frozenset(no), complete)

    examples = [example([SPORT, TENNIS], complete=True), example([FINANCE]), example([], [SPORT])]
    targets = Targets.of(examples, Tree(PARENTS))
    assert targets.categories.tolist() == [FINANCE, TENNIS]
    assert targets.signs().tolist() == [[NO, YES], [YES, UNKNOWN], [UNKNOWN, NO]]


def test_accepting_one_category_is_no_rejection_of_another():
    both = invented(FINANCE, WEATHER, count=60, complete=False)
    clicks = [example._replace(yes=frozenset([FINANCE])) for example in both]
    examples = each_of(FINANCE, TENNIS, WEATHER) + invented(TENNIS, WEATHER) + clicks
    filer = train(examples, PARENTS)
    assert filed(filer, f"{WORDS[FINANCE]} {WORDS[WEATHER]}") == {FINANCE, WEATHER}


def test_copies_stay_in_one_fold_and_a_small_category_is_spread_over_all():
    examples = invented(WEATHER, count=folds.FOLDS) + invented(FINANCE, group=7) + invented(TENNIS)
    dealt = folds.deal(examples, Targets.of(examples, Tree(PARENTS)))
    assert len(set(dealt[: folds.FOLDS])) == folds.FOLDS
    assert len({fold for fold, one in zip(dealt, examples, strict=True) if one.group}) == 1


def test_examples_that_are_all_copies_still_train():
    assert filed(train(invented(FINANCE, group=1), PARENTS), WORDS[FINANCE]) == {FINANCE}


def test_confidence_is_about_the_share_that_is_right_when_labels_are_noisy():
    examples = each_of(FINANCE, TENNIS, count=900)
    examples[::4] = [one._replace(yes=one.yes ^ {FINANCE, TENNIS}) for one in examples[::4]]
    unseen = examples[::3]
    del examples[::3]
    best = [found[0] for found in train(examples, PARENTS).file([one.tokens for one in unseen])]
    right = np.mean([guess.category in one.yes for guess, one in zip(best, unseen, strict=True)])
    assert np.mean([guess.confidence for guess in best]) == pytest.approx(right, abs=0.06)


def test_examples_and_settings_import_without_numpy():
    code = "import sys, engine.classify.examples, engine.classify.settings; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_a_categorys_own_threshold_decides_and_infinity_only_suggests():
    filer, story = train(each_of(FINANCE, TENNIS, WEATHER), PARENTS), tokens(WORDS[FINANCE])
    [[best, *_]] = filer.file([story])
    assert 0 < filer.threshold(FINANCE) < best.confidence
    assert filer.threshold(SPORT) is None
    assert filer.file([story], {FINANCE: best.confidence})[0][0] == best
    assert filer.file([story], {FINANCE: math.inf})[0][0] == best._replace(filed=False)


def test_a_category_that_is_left_out_does_not_spill_its_documents_into_others():
    filer = train(each_of(FINANCE, TENNIS, ROWING, WEATHER), PARENTS)
    [found] = filer.file([tokens(WORDS[FINANCE])], {TENNIS: 0, ROWING: 0, WEATHER: 0}, [FINANCE])
    assert {one.category for one in found if not one.filed} == {TENNIS, ROWING, WEATHER}


def test_the_labels_option_overrides_what_the_examples_suggest():
    filer = trained(each_of(FINANCE, TENNIS, WEATHER), labels="multi")
    [found] = filer.file([tokens(f"{WORDS[FINANCE]} {WORDS[TENNIS]}")], {FINANCE: 0.1, TENNIS: 0.1})
    assert {one.category for one in found if one.filed} == {FINANCE, TENNIS}


def test_an_explanation_gives_each_reason():
    filer, story = train(each_of(FINANCE, TENNIS, WEATHER), PARENTS), tokens(WORDS[FINANCE])
    assert filer.explain(story, FINANCE).reason == "filed"
    assert filer.explain(story, FINANCE, {FINANCE: math.inf})[1:3] == (math.inf, "below")
    assert filer.explain(story, FINANCE, without=[FINANCE]).reason == "below"
    assert filer.explain(story, TENNIS, {TENNIS: 0}).reason == "outranked"
    assert filer.explain(tokens(SOUP), FINANCE).reason == "unfamiliar"
    assert filer.explain(story, ROWING)[2:] == ("unlearned", [0] * 10)


def test_a_very_long_document_is_explained_by_its_telling_words():
    filer = train(each_of(FINANCE, TENNIS), PARENTS)
    weights = filer.explain(tokens(" ".join(map(str, range(5000))) + " dividend"), FINANCE).weights
    assert np.argmax(weights) == 5000


def test_held_out_figures_point_at_a_wrong_label_and_are_saved():
    examples = each_of(FINANCE, TENNIS) + invented(WEATHER, count=1)
    examples[0] = examples[0]._replace(yes=frozenset([TENNIS]))
    held_out = Filer.from_bytes(train(examples, PARENTS).to_bytes()).held_out
    wrong, *right, unscored = zip(held_out.hits, held_out.errors, strict=True)
    assert (wrong, unscored) == ((0, 2), (0, 0))
    assert right.count((1, 0)) > 35
    assert [held_out.support(one) for one in (FINANCE, TENNIS, WEATHER, 999)] == [19, 21, 0, 0]
    curve = held_out.curve(TENNIS)
    assert curve == sorted(curve)
    assert curve[0][1:] == (1, 20 / 21)
    assert curve[-1][1:] == (1, 1 / 21)
    assert held_out.curve(WEATHER) == held_out.curve(999) == []


def test_unlabelled_documents_keep_a_neighbouring_field_out_of_a_few_categories():
    examples = invented(FINANCE) + invented(SPORT, TENNIS)
    examples[20:] = [one._replace(yes=frozenset([TENNIS])) for one in examples[20:]]
    stream = [(FINANCE,), (SPORT, TENNIS), (SPORT, ROWING)]
    unlabelled = [one.tokens for own in stream for one in invented(*own, count=120, seed=1)]

    def shares(filer):
        found = [filer.file([one.tokens for one in invented(*own, seed=2)]) for own in stream]
        return [np.mean([listed[0].filed for listed in own]) for own in found]

    assert shares(trained(examples))[2] > 0.5
    finance, tennis, rowing = shares(Filer.from_bytes(trained(examples, unlabelled).to_bytes()))
    assert min(finance, tennis) > 0.7
    assert rowing == 0
