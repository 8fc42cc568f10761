import subprocess
import sys

import pytest

from engine.classify import filer
from engine.classify.coverage import varied
from engine.classify.examples import Example, Suggestion
from engine.classify.provisional import ENOUGH, Guide
from engine.classify.review import doubt
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.news import FINANCE, SOUP, SPORT, about

ECONOMY, BANKS, LEAGUES, FOOD = 1, 2, 3, 4
PARENTS = {ECONOMY: None, BANKS: ECONOMY, LEAGUES: None, FOOD: None}


def tokens(*texts):
    return analyse([Text(text=text) for text in texts])


def stories(words, count=30):
    return tokens(*(about(words, seed) for seed in range(count)))


def wordings(food="Cookery"):
    return dict(zip(PARENTS, tokens("Market", "Banks", "Leagues", food), strict=True))


def advice(guide, *texts):
    return guide.advise(tokens(*texts), [[] for _ in texts])


@pytest.fixture(scope="module")
def guide():
    return Guide.learn(wordings(), PARENTS, [], stories(FINANCE) + stories(SPORT))


def test_a_name_finds_documents_that_do_not_contain_it(guide):
    finance, sport = advice(guide, "loan dividend investors market", "striker penalty keeper")
    assert (finance[0].category, sport[0].category) == (BANKS, LEAGUES)
    assert not any(one.filed or one.category == ECONOMY for one in finance + sport)


@pytest.mark.parametrize(
    ("labels", "is_doubted"),
    [
        ({"yes": frozenset()}, True),
        ({"yes": frozenset(), "no": frozenset([BANKS]), "complete": False}, True),
        ({"yes": frozenset(), "no": frozenset([FOOD]), "complete": False}, False),
        ({"yes": frozenset([BANKS])}, False),
    ],
)
def test_a_name_loses_its_say_when_editors_turn_its_suggestions_down(labels, is_doubted):
    examples = [Example(one, **labels) for one in stories(FINANCE, 5)]
    guide = Guide.learn(wordings(), PARENTS, examples, stories(FINANCE) + stories(SPORT))
    finance, sport = (found[0] for found in advice(guide, FINANCE, SPORT))
    assert (finance.confidence < 0.2, sport.confidence > 0.9) == (is_doubted, True)


def test_a_text_without_known_words_gets_no_suggestion(guide):
    assert advice(guide, "", "zyzzyva") == [[], []]
    assert advice(guide) == []


def test_a_description_serves_before_there_are_documents():
    guide = Guide.learn(wordings("Cookery: soup, butter and cream"), PARENTS, [], [])
    assert advice(guide, SOUP)[0][0].category == FOOD


def test_a_chinese_name_is_found_through_its_characters():
    names = dict(enumerate(tokens("天文学", "畜牧学")))
    documents = tokens("天文台观测到一颗新的彗星", "牧场的牲畜需要更多饲料")
    guide = Guide.learn(names, dict.fromkeys(names), [], documents)
    assert [found[0].category for found in guide.advise(documents, [[], []])] == [0, 1]


def test_examples_teach_a_category_whose_name_says_nothing():
    examples = [Example(one, frozenset([FOOD]), complete=False) for one in stories(SOUP, 2)]
    guide = Guide.learn(wordings("0400"), PARENTS, examples, stories(FINANCE) + stories(SOUP))
    assert advice(guide, "leeks and potatoes")[0][0].category == FOOD


def test_filings_pass_through_untouched_and_the_rest_fill_up_to_three():
    examples = [Example(one, frozenset([BANKS])) for one in stories(FINANCE, 6)]
    examples += [Example(one, frozenset([LEAGUES])) for one in stories(SPORT, 6)]
    documents = stories(FINANCE) + stories(SPORT) + stories(f"{SOUP} {SPORT}")
    verdicts = filer.train(examples, PARENTS).file(documents)
    verdicts[0] = [Suggestion(pk, 0.9, True) for pk in (BANKS, FOOD, 98, 99)]
    advised = Guide.learn(wordings("Soup"), PARENTS, examples, documents).advise(
        documents, verdicts
    )
    for before, after in zip(verdicts, advised, strict=True):
        filed = [one for one in before if one.filed]
        assert [one for one in after if one.filed] == filed
        assert len({one.category for one in after}) == len(after) <= max(3, len(filed))
        assert after == sorted(after, key=lambda one: -one.confidence)
    assert any(found[0].category == FOOD for found in advised[60:])


def test_saved_equals_loaded(guide):
    texts = [about(FINANCE, 1), about(SPORT, 1), SOUP]
    assert advice(Guide.from_bytes(guide.to_bytes()), *texts) == advice(guide, *texts)


@pytest.mark.parametrize(("size", "unlabelled"), [(1, 0), (ENOUGH, 5)])
def test_there_is_no_guide_when_the_examples_suffice(size, unlabelled):
    examples = [Example(tokens(SOUP)[0], frozenset([BANKS, LEAGUES, FOOD]))] * size
    sample = stories(SPORT, unlabelled)
    assert Guide.learn(wordings(), PARENTS, examples, sample) is None
    assert Guide.learn(wordings(), PARENTS, examples[1:], sample)


def test_there_is_no_guide_without_categories_or_words():
    assert Guide.learn({}, {}, [], stories(SPORT)) is None
    assert Guide.learn({1: tokens("the")[0]}, {1: None}, [], tokens("")) is None


def test_a_close_call_is_more_doubtful_than_a_clear_one_a_stray_or_two_sure_ones():
    def of(*confidences):
        return doubt([Suggestion(at, one, False) for at, one in enumerate(confidences)])

    assert of(0.45, 0.4) > max(of(0.9, 0.05), of(0.02, 0.02), of(0.97, 0.96))
    assert of(0.5) > of(0.99) > of() == 0


def test_doubt_needs_no_numpy():
    check = "import sys, engine.classify.review; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_queue_turns_to_what_it_has_not_asked_about(guide):
    candidates = stories(FINANCE, 1) * 5 + stories(SPORT, 1) * 2
    assert [at < 5 for at in varied(guide.latent, candidates, [1] * 7, [], 2)] == [True, False]
    assert varied(guide.latent, candidates, [1] * 7, candidates[:1], 1)[0] >= 5
    assert varied(guide.latent, candidates, [0.1] * 5 + [1] * 2, [], 1)[0] >= 5
    assert sorted(varied(guide.latent, candidates, [0] * 7, [], 20)) == list(range(7))
