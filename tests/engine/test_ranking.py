import math
import random
from collections import Counter

import pytest

from engine.evaluate.search import Shelf, figures
from engine.search import feedback
from engine.search.expansion import expansion
from engine.search.frequencies import COUNTED, frequencies, neighbours
from engine.search.index import Record
from engine.search.needs import nearest, needs
from engine.search.query import QueryError
from engine.search.rankings import CANDIDATES, DEFAULT, Ranking, fuse
from engine.search.textbook import VectorSpace
from engine.text.analysis import Analyser
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text
from tests.news import FINANCE, SPORT

BM25 = Ranking.of("bm25")


def shelf(*texts):
    """Each text is "title|text" or a text. They are a year apart, so that none is a copy."""
    tokens = Analyser()([Text(*text.rpartition("|")[::2]) for text in texts])
    records = [Record(row, one) for row, one in enumerate(tokens)]
    return Shelf(records, [365.0 * row for row in range(len(texts))], Lexicon())


def mixed(count, seed=0):
    chance = random.Random(seed)
    words = [(FINANCE if row % 2 else SPORT).split() + ["news"] * 3 for row in range(count)]
    return [" ".join(chance.choices(some, k=chance.randint(5, 30))) for some in words]


@pytest.fixture(scope="module")
def large():
    return shelf(*mixed(700))


CARS = [f"jaguar jaguar engine sedan dealer {word}" for word in "red blue green grey pink".split()]
OTHERS = mixed(30)


def test_feedback_lifts_a_match_that_is_like_the_best_and_adds_none():
    found = shelf(
        *CARS, "jaguar jungle prey", "jaguar engine sedan dealer", "engine sedan", *OTHERS
    )
    assert found.search("jaguar", ranking=BM25).matches[5:] == [5, 6]
    assert found.search("jaguar").matches[5:] == [6, 5]
    assert found.evaluator.wanted.spellings == {("jaguar",)}


def test_feedback_keeps_a_headline_and_a_rare_name_in_their_places():
    found = shelf("Jaguar|jaguar prey", *CARS, "jaguar engine sedan dealer", *OTHERS)
    assert found.search("jaguar").matches[0] == 0
    found = shelf("Quenby wrote on a comet, a moon and tides", *CARS, *OTHERS)
    assert found.search("Quenby jaguar", ranking=BM25).partial_matches[0] == 0
    assert found.search("Quenby jaguar").partial_matches[0] == 0


@pytest.mark.parametrize("seed", range(20))
def test_a_held_row_never_falls_and_the_others_follow_their_scores(seed):
    chance = random.Random(seed)
    scores, held = [chance.random() for _ in range(30)], set(chance.sample(range(30), seed))
    order = feedback.holding(scores, held)
    assert sorted(order) == list(range(30)) and all(order.index(row) <= row for row in held)
    free = [scores[row] for row in order if row not in held]
    assert free == sorted(free, reverse=True)


@pytest.mark.parametrize("ranking", ["", "lnc.ltc", "tfidf", "combmnz:feedback,Lnu.ltn"])
def test_pages_hold_each_match_once_under_any_ranking(large, ranking):
    plain = large.search("news", size=1000, ranking=BM25).matches
    whole = large.search("news", size=1000, ranking=Ranking.of(ranking)).matches
    pages = [
        large.search("news", start=at, size=70, ranking=Ranking.of(ranking))
        for at in range(0, 700, 70)
    ]
    assert [pk for page in pages for pk in page.matches] == whole != plain
    assert sorted(whole) == sorted(plain) and whole[CANDIDATES:] == plain[CANDIDATES:] != []


def test_the_newest_are_listed_without_reading_a_document(large, monkeypatch):
    monkeypatch.setattr(large, "tokens", None)
    assert len(large.search("news", order="newest").matches) == 10


def test_candidates_are_weighted_by_the_whole_corpus_as_by_hand():
    texts = ["gold gold silver fire", "silver truck", "gold truck", "truck fire", "fire"]
    found = shelf(*texts)
    space = VectorSpace(found.tokens([0, 1]), reader=found.reader)
    (query,) = Analyser()([Text(text="gold truck")])
    gold, truck, twice = math.log10(5 / 2), math.log10(5 / 3), 1 + math.log(2)
    cosines = [twice * gold / math.hypot(twice, 1, 1), truck / math.hypot(1, 1)]
    assert space.scores(query, "lnc.ltn") == pytest.approx(cosines)
    assert space.scores(query, "tfidf") == pytest.approx([2 * gold / 4, truck / 2])
    assert space.scores(query, "npn.bnn") == pytest.approx([2 * math.log10(3 / 2), 0])


def test_fusion_gives_the_numbers_of_a_hand_calculation():
    scores = [[5, 3, 1, 0], [0, 10, 30, 20]]
    assert fuse(scores, "combsum") == [1, 0.5, 1, 0.5]
    assert fuse(scores, "combmnz") == [1, 1, 2, 0.5]
    assert fuse(scores, "rrf") == pytest.approx([1 / 61, 1 / 62 + 1 / 63, 1 / 63 + 1 / 61, 1 / 62])


def test_a_ranking_is_read_or_its_fault_named():
    assert Ranking.of(" ") == DEFAULT and str(Ranking.of("bm25, ltc")) == "rrf:bm25,ltc"
    for text, cause in [("lnc.xyz", "no ranking"), ("sum:bm25,ltc", "no fusion"), ("rrf:", "Fuse")]:
        with pytest.raises(QueryError, match=cause):
            Ranking.of(text)


def test_expansion_adds_what_goes_with_a_word_and_keeps_the_other_demands():
    found = shelf("port dockers", "port dockers pay", "dockers rest", "dockers coal", *OTHERS)
    added = expansion(found, "port NOT coal", "dice")
    assert added == {"port": ["dockers"]}
    assert found.search("port NOT coal", added=added).matches == [0, 1, 2]
    assert expansion(found, '"port" title:port', "dice") == {}


@pytest.mark.parametrize(
    ("word", "texts", "tf"),
    [
        ("rate", ["Rates|rate rates rated", "pirate", "a rate"], {0: 4, 2: 1}),
        ("New York", ["New|York", "New York, New York"], {1: 2}),
        (
            "반도체",
            ["반도체 수출|정부는 반도체를 지원한다. 반도체산업이 컸다", "수출이 늘었다"],
            {0: 3},
        ),
        ("中国", ["中国政府支持芯片产业，中国很大", "中间的国家", "他在中国"], {0: 2, 2: 1}),
        ("中国政府", ["中国政府支持芯片产业，中国很大", "政府在中国"], {0: 1}),
    ],
)
def test_a_word_is_counted_wherever_search_finds_it(word, texts, tf):
    found = frequencies(shelf(*texts), word)
    assert (found.tf, found.df, found.cf) == (tf, len(tf), sum(tf.values()))
    assert found.idf == pytest.approx(math.log10(len(texts) / len(tf))) and not found.is_estimate


def test_a_common_word_is_estimated_and_its_neighbours_are_counted(large):
    counts = [Counter(text.split()) for text in mixed(700)]
    found = frequencies(large, "news")
    assert found.is_estimate and len(found.tf) == COUNTED
    assert found.cf == pytest.approx(sum(one["news"] for one in counts), rel=0.05)
    having = {word: {at for at, one in enumerate(counts) if word in one} for word in SPORT.split()}
    related = neighbours(large, "goal", "jaccard")
    assert {one.word for one in related} >= having.keys() - {"goal"}
    a, b = having["goal"], having[related[0].word]
    assert related[0][1:] == (len(a & b), len(b), len(a & b) / len(a | b))


def test_a_ranking_is_measured_as_by_hand():
    ndcg = (1 + 1 / 2) / (1 + 1 / math.log2(3) + 1 / 2)
    expected = {"ndcg10": ndcg, "map": (1 + 2 / 3) / 3, "p10": 0.2, "recall": 2 / 3}
    assert figures(["a", "x", "b"], {"a", "b", "c"}) == pytest.approx(expected)


def test_queries_that_lead_to_the_same_documents_are_one_need():
    rows = [{1: 5, 2: 3}, {7: 2}, {2: 9, 3: 1}, {7: 1, 8: 1}, {9: 1}]
    assert needs(rows) == [([0, 2], [2, 1, 3]), ([1, 3], [7, 8]), ([4], [9])]
    assert needs([]) == [] and needs([{4: 1}]) == [([0], [4])]
    assert nearest({2: 1}, rows) == [2, 0]
