"""What every method must do."""

import threading

import numpy as np
import pytest

from engine.classify.examples import Example
from engine.classify.filer import Filer, train
from engine.classify.methods import METHODS
from engine.classify.settings import PRESETS, Settings
from engine.vectors.recipe import FEATURES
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
    stories,
    tokens,
    trained,
)

every_method = pytest.mark.parametrize("method", METHODS)
every_preset = pytest.mark.parametrize("preset", PRESETS)
# A tree needs two cases for a branch, and several for each word that it uses.
all_but_trees = pytest.mark.parametrize("method", [name for name in METHODS if name != "c45"])


def accuracy(filer, *categories):
    unseen = each_of(*categories, seed=1)
    found = filer.file([one.tokens for one in unseen])
    filings = [{one.category for one in listed if one.filed} for listed in found]
    return np.mean([own == one.yes for own, one in zip(filings, unseen, strict=True)])


@every_method
@every_preset
def test_clear_cases_are_filed(method, preset):
    filer = trained(each_of(FINANCE, TENNIS, WEATHER, count=40), method=method, preset=preset)
    assert accuracy(filer, FINANCE, TENNIS, WEATHER) >= 0.9


@every_method
def test_a_document_can_get_several_categories(method):
    examples = each_of(FINANCE, TENNIS, WEATHER) + invented(FINANCE, WEATHER)
    filer = trained(examples + invented(TENNIS, WEATHER), method=method)
    assert filed(filer, f"{WORDS[FINANCE]} {WORDS[WEATHER]}") == {FINANCE, WEATHER}
    assert filed(filer, WORDS[TENNIS]) == {TENNIS}


@all_but_trees
@pytest.mark.parametrize("complete", [True, False])
def test_a_dozen_examples_file_clear_cases(method, complete):
    filer = trained(stories(FINANCE, SPORT, complete=complete), method=method)
    assert filed(filer, "Investors bought shares after the bank reported a profit") == {FINANCE}
    assert filed(filer, "The team won the league with a goal in the last match") == {SPORT}


@every_method
@pytest.mark.parametrize("complete", [True, False])
def test_a_soup_recipe_gets_suggestions_but_is_filed_nowhere(method, complete):
    filer = trained(each_of(FINANCE, SPORT, complete=complete), method=method)
    [found] = filer.file([tokens(f"{SOUP} today")])
    assert [one.filed for one in found] == [False, False]


@every_method
@pytest.mark.parametrize("sports", [1, 2])
def test_four_examples_are_never_filed_in_each_others_categories(method, sports):
    finance = [
        "The central bank raised interest rates",
        "Shares fell as investors sold bonds",
        "Profits at the insurer beat forecasts for investors",
    ]
    sport = ["The team won with a late goal", "The coach praised the striker after the match"]
    given = dict.fromkeys(finance[: 4 - sports], FINANCE) | dict.fromkeys(sport[:sports], SPORT)
    examples = [Example(tokens(text), frozenset([one])) for text, one in given.items()]
    filer = trained(examples, method=method)
    if (method, sports) != ("c45", 1):  # a tree has no branch for one case
        assert all(filed(filer, text) <= {one} for text, one in given.items())


@every_method
def test_a_corpus_with_one_category_files_only_what_belongs(method):
    filer = trained(stories(FINANCE), method=method)
    assert filed(filer, "Investors bought shares after the bank reported a profit") == {FINANCE}
    assert filed(filer, SOUP) == set()


@all_but_trees
@pytest.mark.parametrize("others", [[], [FINANCE, TENNIS]])
def test_a_category_with_one_example_is_learned(method, others):
    filer = trained(each_of(*others) + invented(WEATHER, count=1), method=method)
    assert filed(filer, WORDS[WEATHER]) == {WEATHER}


@every_method
@every_preset
def test_one_example_is_enough_to_train(method, preset):
    [example] = invented(WEATHER, count=1)
    [found] = trained([example], method=method, preset=preset).file([example.tokens])
    assert [one.category for one in found if np.isfinite(one.confidence)] == [WEATHER]


@every_method
@every_preset
def test_only_a_document_with_nothing_known_gets_no_suggestions(method, preset):
    filer = trained(each_of(FINANCE, TENNIS, ROWING, WEATHER), method=method, preset=preset)
    empty, unknown, known = filer.file([tokens(""), tokens("zzqx 银行"), tokens(WORDS[FINANCE])])
    assert empty == unknown == filer.file([]) == []
    assert [one.filed for one in known] == [True, False, False]
    assert known == sorted(known, key=lambda one: -one.confidence)
    assert filer.explain(tokens(""), FINANCE)[2:] == ("unfamiliar", [])


@every_method
@pytest.mark.parametrize("options", [{}, {"preset": "textbook"}, {"feature_count": 25}])
def test_the_same_examples_give_the_same_model_saved_or_not_in_a_batch_or_not(method, options):
    examples = each_of(FINANCE, SPORT, TENNIS)
    documents = [example.tokens for example in each_of(*WORDS, count=2, seed=1)]
    filer = trained(examples, method=method, **options)
    assert filer.to_bytes() == trained(examples, method=method, **options).to_bytes()
    found, loaded = filer.file(documents), Filer.from_bytes(filer.to_bytes())
    assert found == loaded.file(documents)
    assert found == [filer.file([document])[0] for document in documents]
    assert (loaded.settings, loaded.rules(FINANCE)) == (filer.settings, filer.rules(FINANCE))


@every_method
def test_an_explanation_agrees_with_the_filing_and_points_at_the_telling_word(method):
    examples = each_of(FINANCE, TENNIS, WEATHER, count=40)
    filer = trained(examples, method=method)
    word = next((rule.query.split()[0] for rule in filer.rules(FINANCE)), "dividend")
    story = tokens(f"The zzqx {word} today")
    best = next(one for one in filer.file([story])[0] if one.category == FINANCE)
    confidence, _, reason, (the, unknown, telling, common) = filer.explain(story, FINANCE)
    assert (confidence, reason == "filed") == (best.confidence, best.filed)
    assert the == 0
    assert telling > max(abs(unknown), abs(common))


@every_method
def test_progress_rises_to_one_on_the_calling_thread_and_cancels_by_raising(method):
    reports, settings = [], Settings.of({"method": method})
    examples = each_of(FINANCE, TENNIS)
    train(examples, PARENTS, settings, lambda share: reports.append((share, threading.get_ident())))
    shares, threads = zip(*reports, strict=True)
    assert list(shares) == pytest.approx(sorted(shares))
    assert shares[-1] == 1
    assert set(threads) == {threading.get_ident()}

    def cancel(share):
        if 0.2 < share < 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(examples, PARENTS, settings, cancel)


@pytest.mark.parametrize("features", [*FEATURES, ",".join(FEATURES)])
def test_each_kind_of_feature_can_file_and_be_saved(features):
    examples = [
        one._replace(tokens=tokens(f"{one.tokens.words} {WORDS[category]}"))
        for category in (FINANCE, WEATHER)
        for one in invented(category)
    ]
    filer = Filer.from_bytes(trained(examples, features=features, cluster_count=8).to_bytes())
    assert filed(filer, WORDS[FINANCE]) == {FINANCE}
    assert filed(filer, WORDS[WEATHER]) == {WEATHER}


def test_selection_on_random_labels_does_not_flatter_the_held_out_figures():
    random = np.random.default_rng(0)
    texts = [" ".join(map(str, random.integers(2000, size=40))) for _ in range(200)]
    examples = [
        Example(tokens(text), frozenset([(FINANCE, SPORT)[at % 2]]))
        for at, text in enumerate(texts)
    ]
    filer = trained(examples, method="naive-bayes", preset="textbook", feature_count=200)
    assert 0.35 < filer.held_out.hits.mean() < 0.65
