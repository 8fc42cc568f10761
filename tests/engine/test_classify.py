import subprocess
import sys
import threading

import numpy as np
import pytest

from engine.classify import folds
from engine.classify.examples import CannotTrain, Example
from engine.classify.filer import Filer, train
from engine.classify.settings import Settings
from engine.classify.targets import NO, UNKNOWN, YES, Targets
from engine.classify.tree import Tree
from engine.text.analysis import analyse
from engine.text.tokens import Text

FINANCE, SPORT, TENNIS, ROWING, WEATHER = 10, 20, 21, 22, 30
PARENTS = {FINANCE: None, SPORT: None, TENNIS: SPORT, ROWING: SPORT, WEATHER: None}
WORDS = {
    FINANCE: "bank shares profit investors bond inflation dividend loan market earnings",
    SPORT: "coach stadium athletes medal league doping fans referee trophy season",
    TENNIS: "racket serve volley tiebreak baseline deuce backhand lob umpire clay",
    ROWING: "oars regatta coxswain sculls stroke boathouse crew river rigger bow",
    WEATHER: "rain storm forecast frost wind humid thunder drizzle snow fog",
}
FILLER = "the a of on said today people new after week city report"
STORIES = {
    FINANCE: [
        "The central bank raised interest rates to slow inflation",
        "Shares fell as investors sold bank stocks on the market",
        "Quarterly profit rose and the company raised its dividend",
        "Bond yields climbed after the inflation report worried investors",
        "The stock market closed higher on strong company earnings",
        "The bank cut its profit forecast as interest on loans fell",
    ],
    SPORT: [
        "The striker scored twice and the team won the match",
        "The coach praised his players after the league victory",
        "A late goal sent the team into the cup final",
        "Fans filled the stadium for the last match of the season",
        "The goalkeeper saved a penalty in the league final",
        "The champions lost the match and the coach blamed the referee",
    ],
}
SOUP = "Chop the onions, simmer them in the broth with lentils, and serve the soup with bread"

every_method = pytest.mark.parametrize("method", ["svm"])


def tokens(text):
    return analyse([Text(text=text)])[0]


def invented(*categories, count=20, seed=0, **options):
    """Examples made of their categories' words, among words that all share."""
    random = np.random.default_rng([seed, *categories])
    lists = [FILLER, *(WORDS[category] for category in categories)]
    texts = [
        Text(text=" ".join(word for one in lists for word in random.choice(one.split(), 8)))
        for _ in range(count)
    ]
    return [Example(one, frozenset(categories), **options) for one in analyse(texts)]


def each_of(*categories, **options):
    return [example for category in categories for example in invented(category, **options)]


def stories(*categories, **options):
    return [Example(tokens(s), frozenset([c]), **options) for c in categories for s in STORIES[c]]


def filed(filer, text):
    return {one.category for one in filer.file([tokens(text)])[0] if one.filed}


@every_method
@pytest.mark.parametrize("complete", [True, False])
def test_a_dozen_examples_file_clear_cases_and_leave_a_soup_recipe_alone(method, complete):
    filer = train(
        stories(FINANCE, SPORT, complete=complete), PARENTS, Settings.of({"method": method})
    )
    assert filed(filer, "Investors bought shares after the bank reported a profit") == {FINANCE}
    assert filed(filer, "The team won the league with a goal in the last match") == {SPORT}
    assert filed(filer, SOUP) == set()
    assert filer.file([tokens(SOUP)])[0]


@every_method
def test_a_corpus_with_one_category_files_only_what_belongs(method):
    filer = train(stories(FINANCE), PARENTS, Settings.of({"method": method}))
    assert filed(filer, "Investors bought shares after the bank reported a profit") == {FINANCE}
    assert filed(filer, SOUP) == set()


@every_method
@pytest.mark.parametrize("others", [[], [FINANCE, TENNIS]])
def test_a_category_with_one_example_is_learned(method, others):
    filer = train(
        each_of(*others) + invented(WEATHER, count=1), PARENTS, Settings.of({"method": method})
    )
    assert filed(filer, WORDS[WEATHER]) == {WEATHER}


@pytest.mark.parametrize(
    ("texts", "yes", "method", "missing"),
    [
        ([], [], "svm", "No document has a category"),
        (["bank"], [], "svm", "No document has a category"),
        (["bank"], [999], "svm", "No document has a category"),
        (["", "!"], [FINANCE], "svm", "no words"),
    ],
)
def test_training_says_what_is_missing(texts, yes, method, missing):
    with pytest.raises(CannotTrain, match=missing):
        train(
            [Example(tokens(text), frozenset(yes)) for text in texts],
            PARENTS,
            Settings.of({"method": method}),
        )


@every_method
def test_only_a_document_with_nothing_known_gets_no_suggestions(method):
    filer = train(
        each_of(FINANCE, TENNIS, ROWING, WEATHER), PARENTS, Settings.of({"method": method})
    )
    empty, unknown, known = filer.file([tokens(""), tokens("zzqx 银行"), tokens("bank loan")])
    assert empty == unknown == filer.file([]) == []
    assert [one.filed for one in known] == [True, False, False]
    assert known == sorted(known, key=lambda one: -one.confidence)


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


@every_method
def test_the_same_examples_give_the_same_model_saved_or_not_in_a_batch_or_not(method):
    examples = each_of(FINANCE, SPORT, TENNIS)
    documents = [example.tokens for example in each_of(*WORDS, count=2, seed=1)]
    filer = train(examples, PARENTS, Settings.of({"method": method}))
    assert filer.to_bytes() == train(examples, PARENTS, Settings.of({"method": method})).to_bytes()
    found = filer.file(documents)
    assert found == Filer.from_bytes(filer.to_bytes()).file(documents)
    assert found == [filer.file([document])[0] for document in documents]


def test_progress_rises_to_one_on_the_calling_thread():
    reports = []
    examples = each_of(FINANCE, TENNIS)
    train(examples, PARENTS, progress=lambda share: reports.append((share, threading.get_ident())))
    shares, threads = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert shares[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_progress_cancels_training_by_raising():
    def cancel(share):
        if share > 0.3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(each_of(FINANCE, TENNIS), PARENTS, progress=cancel)


def test_examples_and_methods_import_without_numpy():
    code = "import sys, engine.classify.examples, engine.classify.methods; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
