import json
import random
from functools import cache
from itertools import accumulate, pairwise

import pytest

from engine.filtering.backdrop import Backdrop, milestone, positions
from engine.filtering.learning import Lesson, learn
from engine.filtering.matcher import Matcher
from engine.filtering.settings import NEAR, Settings
from engine.filtering.words import learned_words, reasons
from engine.text.analysis import analyse
from engine.text.tokens import Text, Tokens
from tests.news import COMET, FINANCE, SOUP, SPORT, STRIKE, STRIKE_AGAIN, about
from tests.shared import ROOT

SPACE = "comet orbit telescope planet rocket launch moon crater astronomer galaxy probe lander"
FRUIT = "orchard harvest growers cider frost blossom pears crop juice pickers ripe trees"
GADGETS = "laptop phone software chip screen tablet keyboard processor battery app camera update"
FILLER = [f"w{at}" for at in range(5000)]
ZIPF = list(accumulate(1 / (10 + at) for at in range(len(FILLER))))
METHODS = pytest.mark.parametrize("method", ["svm", "rocchio"])


def text(words, title=""):
    return analyse([Text(title, words)])[0]


def filler(seed, size=25):
    return " ".join(random.Random(seed).choices(FILLER, cum_weights=ZIPF, k=size))


def stories(vocabulary, seeds, also=""):
    texts = (f"{also} {about(vocabulary, at)} {filler(f'{vocabulary}{at}')}" for at in seeds)
    return analyse([Text(text=one) for one in texts])


def corpus(size):
    return [Tokens("en", terms, terms) for terms in (f"\n{filler(at)}" for at in range(size))]


@cache
def usual():
    kinds = (FINANCE, SPORT, SPACE, FRUIT, GADGETS)
    return Backdrop.of(corpus(500) + [one for kind in kinds for one in stories(kind, range(10))])


def found(lesson, documents, backdrop=None, **settings):
    backdrop = usual() if backdrop is None else backdrop
    matcher = Matcher([learn(lesson, backdrop, Settings(**settings))], backdrop)
    return matcher.match(documents, [(0, at) for at in range(len(documents))])


def share(lesson, vocabulary, **settings):
    """Of new stories on a subject, those that are delivered."""
    return (found(lesson, stories(vocabulary, range(900, 930)), **settings).scores >= 0).mean()


def votes(vocabulary, seeds, is_yes, also=""):
    return [(one, is_yes) for one in stories(vocabulary, seeds, also)]


@METHODS
def test_one_example_brings_its_like_and_nothing_else(method):
    lesson = Lesson(examples=[text(STRIKE)])
    scores = found(lesson, [text(STRIKE_AGAIN), text(COMET), text(SOUP)], method=method).scores
    assert (scores >= 0).tolist() == [True, False, False]


@pytest.mark.parametrize(
    "start",
    [
        lambda: Lesson(descriptions=[text("bank loans"), text("comets")]),
        lambda: Lesson(examples=stories(FINANCE, [20]) + stories(SPACE, [20])),
        lambda: Lesson(examples=stories(FINANCE, [20, 21, 22]) + stories(SPACE, [20, 21, 22])),
    ],
)
def test_an_interest_keeps_arriving_while_only_the_other_gets_votes(start):
    many = votes(FINANCE, range(100, 350), True) + votes(SPORT, range(100, 140), False, "bank loan")
    random.Random(0).shuffle(many)
    before, after = start(), start()._replace(votes=many)
    assert share(after, SPACE) >= 0.9 * share(before, SPACE) > 0.25
    assert share(after, FINANCE) > 0.9 and share(after, GADGETS) == 0


def test_a_long_run_of_noes_on_one_interest_leaves_the_other():
    examples = stories(FINANCE, [20, 21]) + stories(SPACE, [20, 21])
    lesson = Lesson(examples=examples, votes=votes(FINANCE, range(100, 160), False))
    assert share(lesson, FINANCE) == 0 and share(lesson, SPACE) > 0.8


def test_later_votes_outweigh_older_contrary_ones():
    yeses, noes = votes(SPORT, range(100, 120), True), votes(SPORT, range(120, 130), False)
    steady = votes(FINANCE, range(100, 110), True)
    tired = Lesson(examples=stories(SPORT, [20]), votes=steady + yeses + noes)
    assert share(tired, SPORT) < 0.1 and share(tired, FINANCE) > 0.9
    assert share(Lesson(votes=steady + noes + yeses[:10]), SPORT) > 0.8


def test_stories_that_arrive_and_get_no_vote_are_not_taken_for_noes():
    crowded = Backdrop.of(corpus(500) + stories(SPORT, range(100, 160)))
    assert share(Lesson(examples=stories(SPORT, [20, 21, 22])), SPORT, backdrop=crowded) > 0.9


@pytest.mark.parametrize("size", [5, 250, 20_000])
@pytest.mark.parametrize(
    ("description", "fitting", "others"),
    [
        (
            "strikes at ports",
            [STRIKE_AGAIN, "A strike has closed the ports of the south."],
            ["Teachers strike again, and the strike will last.", "A new port opens.", COMET],
        ),
        (
            "반도체 수출",
            ["지난달 반도체 수출이 크게 늘었다.", "수출 효자 반도체가 다시 살아났다."],
            ["자동차 수출이 줄었다.", "반도체 공장에 불이 났다.", "야구 경기가 취소됐다."],
        ),
        (
            "забастовки в портах",
            ["В порту началась забастовка докеров.", "Забастовка парализовала порты юга."],
            ["Забастовка учителей продолжается.", "Открыт новый порт.", "Выпал первый снег."],
        ),
        (
            "港口罢工",
            ["工人在港口举行罢工。", "罢工导致南部港口关闭。"],
            ["教师宣布罢工。", "新的港口开始运营。", "今天下了第一场雪。"],
        ),
    ],
    ids=["en", "ko", "ru", "zh"],
)
def test_a_short_description_delivers_what_fits_in_a_corpus_of_any_size(
    size, description, fitting, others
):
    documents = [text(one) for one in fitting + others]
    whole = documents + corpus(len(positions(size)) - len(documents))
    scores = found(Lesson([text(description)]), whole, Backdrop.of(whole)).scores
    assert (scores >= 0).nonzero()[0].tolist() == [0, 1]


@pytest.mark.parametrize("language", ["en", "ko", "ru", "zh"])
def test_one_report_of_the_sample_finds_the_rest_of_its_story(language):
    files = sorted((ROOT / "portal" / "sample").glob("*.jsonl"))
    rows = [json.loads(line) for one in files for line in one.read_text("utf-8").splitlines()]
    documents = analyse([Text(row["title"], row["text"], row["language"]) for row in rows])
    story = [
        at
        for at, row in enumerate(rows)
        if row["language"] == language and row["story"].startswith("lumet")
    ]
    scores = found(Lesson(examples=[documents[story[0]]]), documents, Backdrop.of(documents)).scores
    delivered = set((scores >= 0).nonzero()[0].tolist())
    assert len(delivered & set(story)) >= 2 and len(delivered - set(story)) <= 2


@METHODS
def test_more_eagerness_delivers_all_that_less_did_and_more(method):
    lesson = Lesson([text("comet orbit moon")], votes=votes(FINANCE, range(20, 25), True))
    words = f"{FINANCE} {SPACE}".split()
    mixed = [" ".join(random.Random(at).sample(words, at % 12)) for at in range(300)]
    documents = analyse([Text(text=f"{one} {filler(one)}") for one in mixed])
    steps = [found(lesson, documents, method=method, eagerness=e).scores >= 0 for e in range(-2, 3)]
    for fewer, more in pairwise(steps):
        assert (more >= fewer).all() and more.sum() > fewer.sum()


@METHODS
def test_a_pinned_word_delivers_even_against_the_votes(method):
    lesson = Lesson(examples=stories(FINANCE, [20]), votes=votes(SPACE, range(20, 25), False))
    comet = [text(COMET)]
    assert found(lesson, comet, method=method).scores < 0
    assert found(lesson._replace(pinned=["comet"]), comet, method=method).scores > 0
    assert found(Lesson(pinned=["comet"]), [*comet, text(SOUP)]).scores.round().tolist() == [1, -3]


@METHODS
def test_a_struck_word_counts_for_nothing(method):
    lesson = Lesson([text("dockers")], [text(STRIKE)], [(text("Dockers play chess"), False)])
    document, settings = text(STRIKE_AGAIN), Settings(method=method)
    for struck in ([], ["docker"]):
        profile = learn(lesson._replace(struck=struck), usual(), settings)
        listed = learned_words(profile, usual(), [document]), reasons(profile, usual(), document)
        for words in listed:
            assert ("docker" in [one.term for one in words]) == (not struck)


@pytest.mark.parametrize("backdrop", [usual, lambda: Backdrop.of([])])
def test_noes_hold_back_a_querys_hits_of_that_kind_alone(backdrop):
    hits = stories(FRUIT, [900], "apple apple") + stories(GADGETS, [900], "apple apple")
    lesson = Lesson(votes=votes(FRUIT, [20, 21, 22], False, "apple apple"), asked=["appl"])
    after = found(lesson, hits, backdrop())
    assert after.is_unwanted.tolist() == [True, False]
    assert after.scores[0] < after.scores[1] < -NEAR
    assert not found(Lesson(asked=["appl"]), hits, backdrop()).is_unwanted.any()


def test_noes_narrow_a_description_without_silencing_it():
    hits = stories(FRUIT, [900], "apple") + stories(GADGETS, [900], "apple")
    lesson = Lesson([text("apple")], votes=votes(FRUIT, range(20, 26), False, "apple"))
    assert (found(lesson, hits).scores >= 0).tolist() == [False, True]


def test_rocchios_weights_say_whose_words_count():
    lesson = Lesson(examples=stories(SPORT, [20, 21]), votes=votes(SPACE, [20, 21], True))
    assert share(lesson, SPORT, method="rocchio", alpha=0) == 0
    assert share(lesson, SPACE, method="rocchio", alpha=0) > 0.8
    assert share(lesson, SPACE, method="rocchio", beta=0) == 0
    lesson = lesson._replace(votes=votes(SPORT, [20], False))
    assert share(lesson, SPORT, method="rocchio", gamma=9) < share(lesson, SPORT, method="rocchio")


def test_learned_words_are_spelled_as_written_with_both_signs_and_strongest_first():
    liked = text("Dockers began strikes at the harbours"), text("반도체 수출이 늘었다")
    rejected = text("Teachers began strikes")
    profile = learn(Lesson(examples=liked, votes=[(rejected, False)]), usual(), Settings())
    words = learned_words(profile, usual(), [*liked, rejected])
    weights = {one.word: one.weight for one in words}
    assert weights["Dockers"] > 0 > weights["Teachers"] and weights["반도체"] > 0
    assert [abs(one.weight) for one in words] == sorted(map(abs, weights.values()), reverse=True)


def test_reasons_add_up_to_the_score():
    lesson = Lesson(examples=stories(SPORT, [20, 21]), votes=votes(FINANCE, [20], False, "team"))
    documents = [text(""), *stories(f"{SPORT} {FINANCE}", range(900, 910))]
    profile, scores = learn(lesson, usual(), Settings()), found(lesson, documents).scores
    sums = [sum(one.weight for one in reasons(profile, usual(), each)) for each in documents]
    assert sums == pytest.approx(scores - scores[0], abs=1e-4)


@METHODS
@pytest.mark.parametrize("size", [0, 1, 5])
def test_a_lesson_with_nothing_liked_delivers_nothing_whatever_the_backdrop(method, size):
    backdrop, blank = Backdrop.of(corpus(size)), text("the")
    assert len(backdrop) == size
    for lesson in (
        Lesson(),
        Lesson(votes=[(text(SOUP), False)]),
        Lesson([blank], [blank], [(blank, True), (blank, False)], asked=["soup"]),
    ):
        documents = [text(SOUP), text(COMET), blank]
        assert (found(lesson, documents, backdrop, method=method, eagerness=2).scores < -NEAR).all()


def test_a_profile_is_the_same_each_time_and_outlives_its_backdrop():
    lesson = Lesson(examples=stories(SPORT, [20, 21]))
    profile = learn(lesson, usual(), Settings())
    assert profile == learn(lesson, usual(), Settings())
    later = Matcher([profile], Backdrop.of(corpus(1000)))
    matched = later.match(stories(SPACE, [900]) + stories(SPORT, [900]))
    assert matched.documents[matched.scores >= 0].tolist() == [1]


def test_the_backdrop_is_drawn_often_at_first_and_rarely_later():
    assert positions(0) == [] and positions(3) == [1, 2, 3]
    assert len(set(positions(10**6))) == 2000 and positions(10**6)[-1] == 10**6
    assert [milestone(total) for total in range(8)] == [0, 1, 2, 3, 4, 4, 6, 6]
    assert all(total - milestone(total) <= min(total / 5, 20_000) for total in (100, 10**4, 10**6))
