import random
import re
from collections import Counter
from datetime import date

import pytest

from engine.search.evaluator import Evaluator
from engine.search.index import Record
from engine.search.query import QueryError
from engine.search.reader import Reader
from engine.search.syntax import Words, parse
from engine.text.analysis import Analyser, analyse
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text
from tests.shared import read_set


def evaluator_of(texts, analyser=analyse):
    tokens = analyser([Text(text=text) for text in texts])
    return Evaluator(Reader.of(Record(at + 1, one) for at, one in enumerate(tokens)), analyser)


def hits(evaluator, query):
    return [
        pk - 1 for pk in evaluator.reader.find(evaluator.matching(query, lambda _: [7]), 10_000)
    ]


def highlighted(query, texts, analyser=analyse):
    """What is highlighted in each text that is found."""
    evaluator = evaluator_of(texts, analyser)
    found, spans = (
        sorted(hits(evaluator, query)),
        analyser.spans([Text(text=t) for t in texts])[1::2],
    )
    return [[texts[at][a:b] for a, b in evaluator.wanted.ranges(spans[at])] for at in found]


@pytest.mark.parametrize(
    ("query", "found", "mark", "not_found"),
    [
        ("芯片", "政府支持芯片产业", "芯片", "政府支持电影产业"),
        ("芯片产业", "政府支持芯片產業", "芯片產業", "芯片不是产业"),
        ("반도체", "정부는 반도체를 지원한다", "반도체", "한반도 체제"),
        ("반도체를", "반도체가 잘 팔린다", "반도체", "한반도 체제"),
        ("삼성전자", "삼성 전자가 발표했다", "삼성 전자", "삼성은 전자 사업을 한다"),
        ("санкции", "Новые меры против санкций", "санкций", "Новые станции"),
        ("UK", "UK raises rates", "UK", "Ukraine holds talks"),
        ("북한", "북한이 미사일을 쐈다", "북한", "북쪽 한강"),
        ("북한", "北, 미사일 발사", "北", "北京欢迎你"),
        ("中国", "中国政府", "中国", "其中国家最多"),
        ("РФ", "Власти РФ ответили", "РФ", "РФПИ ответил"),
        ("5G", "中国发展5G网络", "5G", "25GB of data"),
        ("5G", "새 5G는 빠르다", "5G", "5 G"),
        ("apple", "Apple cuts R&D", "Apple", "Pineapple exports fall"),
        ('"R&D"', "Apple cuts R&D", "R&D", "Pineapple exports fall"),
        ("negotiat*", "They will negotiate", "negotiate", "A negative view"),
        ("санкц*", "Санкционный список", "Санкционный", "Санки"),
        ("anti-infl*", "An anti-inflation plan", "anti-inflation", "Inflation falls"),
        ("US", "The U.S. votes", "U.S", "Tell us more"),
        ("IT", "New IT budget", "IT", "It rains"),
        ("이란", "이란 핵 협상", "이란", "중요한 것이란"),
        (
            '"bank of england"',
            "The Bank of England waits",
            "Bank of England",
            "England's bank of ideas",
        ),
        ("nations", "Les nations et les régions de la France", "nations", "A nationwide vote"),
    ],
)
def test_a_word_is_found_and_highlighted_only_where_it_is_meant(query, found, mark, not_found):
    (marks,) = highlighted(query, [found, not_found])
    assert re.sub(r"\W", "", "".join(marks)) == re.sub(r"\W", "", mark)
    assert hits(evaluator_of([found, not_found]), query) == [0]


TEXTS = ["oil prices rise", "gas prices fall", "rise in the price of oil", "oil and gas", "wheat"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("oil price", {0, 2}),
        ("oil AND price", {0, 2}),
        ("oil or wheat", set()),
        ("gas OR wheat", {1, 3, 4}),
        ("oil NOT price", {3}),
        ("NOT oil", {1, 4}),
        ("wheat OR NOT price", {3, 4}),
        ("NOT NOT wheat", {4}),
        ("wheat OR oil rise", {0, 2, 4}),
        ("(wheat OR oil) rise", {0, 2}),
        ('"oil prices"', {0}),
        ("“oil prices”", {0}),
        ("oil NEAR/0 price", {0}),
        ("oil NEAR/1 price", {0, 2}),
        ("oil NEAR/3 rise", {0}),
        ("oil NEAR/4 rise", {0, 2}),
        ("(oil OR gas) NEAR/0 price", {0, 1}),
        ("oil - price", {0, 2}),
        ("", set()),
        ("* ?", set()),
    ],
)
def test_operators(query, expected):
    assert set(hits(evaluator_of(TEXTS), query)) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("title:oil", [0]),
        ("title:(gas OR wheat)", [1]),
        ("title:expor*", [1]),
        ('"falls gas"', []),
        ('source:"the WIRE"', [0]),
        ("source:po*", [1]),
        ("language:ko", [2]),
        ("language:ＫＯ", [2]),
        ("category:Energy", [0]),
        ("date:2026", [0, 1]),
        ("date:2026-02", [0]),
        ("date:2026-03-01..", [1]),
        ("date:..2026-02-28", [0]),
        ("NOT date:2026", [2]),
    ],
)
def test_fields(query, expected):
    tokens = analyse([Text("Oil falls", "Gas too"), Text("Gas exports", "and oil"), Text("유가")])
    records = [
        Record(1, tokens[0], day=date(2026, 2, 28), source="The Wire", categories=[7]),
        Record(2, tokens[1], day=date(2026, 3, 1), source="Post"),
        Record(3, tokens[2]),
    ]
    assert sorted(hits(Evaluator(Reader.of(records), analyse), query)) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("中国“芯片 产业”政策", '中国 "芯片 产业" 政策'),
        ("“中国”OR「芯片」", '"中国" OR "芯片"'),
        ("NOT«новые санкции»", 'NOT "новые санкции"'),
        ("＂oil prices＂ 『gas prices』", '"oil prices" "gas prices"'),
        ("中国，美国、芯片＊。", "中国 美国 芯片*"),
        ("ｔｉｔｌｅ：（oil　ＯＲ　gas） NEAR／３ rise", "title:(oil OR gas) NEAR/3 rise"),
        ("date：２０２６－０３ date:“2026”", "date:2026-03 date:2026"),
        ("\ufeffsource:Wire\u200b \u200eOR\u200b pric*\u200b", "source:Wire OR pric*"),
        ("negotiat*, oil", "negotiat* oil"),
    ],
)
def test_a_query_from_another_keyboard_or_a_clipboard_means_the_same(typed, meant):
    assert parse(typed) == parse(meant)


def test_names_and_numbers_keep_their_signs():
    assert parse("category:文化、体育") == Words("文化、体育", "category")
    assert parse("source:Радио«Маяк»") == Words("Радио«Маяк»", "source")
    assert parse("１，０００") == Words("１，０００")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("(oil", "bracket is not closed"),
        ("oil)", "has no opening one"),
        ('"oil', "quotation mark is not closed"),
        ("oil OR", "missing at the end"),
        ("AND oil", "missing before AND"),
        ("oil* NEAR gas", "side of NEAR"),
        ("date:yesterday", "'yesterday' is no date"),
        ("(" * 500 + "oil", "nested more than"),
        ("oil " * 5000, "longer than"),
    ],
)
def test_a_bad_query_is_explained(query, message):
    with pytest.raises(QueryError, match=message):
        hits(evaluator_of(TEXTS), query)


def test_rarer_and_more_frequent_words_rank_higher():
    texts = ["oil and other news of the day", "oil oil oil", "cocoa news", "oil news", "sport"]
    assert hits(evaluator_of(texts), "oil OR cocoa") == [2, 1, 3, 0]


def test_names_and_synonyms_hold_in_queries_too():
    analyser = Analyser(Lexicon(synonyms=(("UK", "United Kingdom"),), names=("New York",)))
    texts = ["The UK votes", "New York votes", "A new mayor for York"]
    assert highlighted("united kingdom", texts, analyser) == [["UK"]]
    assert highlighted("new york", texts, analyser) == [["New York"]]


def test_random_boolean_queries_agree_with_sets():
    chance, words = random.Random(0), ["oil", "gas", "wheat", "price", "rise"]
    evaluator, everything = evaluator_of(TEXTS), set(range(len(TEXTS)))

    def query(depth):
        if not depth:
            word = chance.choice(words)
            return word, {at for at, text in enumerate(TEXTS) if word in text}
        (a, left), (b, right) = query(depth - 1), query(chance.randrange(depth))
        choices = [(f"({a} {b})", left & right), (f"({a} OR {b})", left | right)]
        return chance.choice([*choices, (f"NOT {a}", everything - left)])

    for text, expected in (query(3) for _ in range(200)):
        assert set(hits(evaluator, text)) == expected, text


def test_near_agrees_with_counting_words():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(["oil", "gas", "tin", "corn"], k=12)) for _ in range(60)]
    evaluator = evaluator_of(texts)
    for _ in range(100):
        a, b = (" ".join(chance.sample(["oil", "gas", "tin"], chance.randint(1, 2))) for _ in "ab")
        gap = chance.randrange(4)
        pattern = re.compile(rf"{a} (\w+ ){{0,{gap}}}{b}|{b} (\w+ ){{0,{gap}}}{a}")
        expected = {at for at, text in enumerate(texts) if pattern.search(text)}
        assert set(hits(evaluator, f'"{a}" NEAR/{gap} "{b}"')) == expected


def test_any_text_is_either_answered_or_explained():
    chance, evaluator, outcomes = random.Random(0), evaluator_of(TEXTS), Counter()
    pieces = [
        *'()"*:/\\.[~+ \0',
        " AND ",
        " OR ",
        " NOT ",
        " NEAR ",
        "title:",
        "date:",
        "source:",
        "oil",
        "中国",
        "를",
        "9",
    ]
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(8)))
        try:
            hits(evaluator, text)
            evaluator.partly_matching(text)
            outcomes["answered"] += 1
        except QueryError:
            outcomes["explained"] += 1
    assert min(outcomes["answered"], outcomes["explained"]) > 300


def test_korean_search_finds_the_whole_word_occurrences_of_sampled_nouns():
    """An occurrence is the noun between spaces or punctuation, bare or with a particle."""
    import mecab_ko

    texts = [f"{row['title']} {row['text']}" for row in read_set("streams/articles-ko")]
    parsed = "".join(map(mecab_ko.Tagger().parse, texts[::5]))
    nouns = set(re.findall(r"^([가-힣]{2,})\tNN[GP],", parsed, re.MULTILINE))
    words = [set(re.findall(r"\w+", text)) for text in texts]
    particles = ["", *"이 가 은 는 을 를 의 에 에서 에게 와 과 도 로 으로".split()]
    evaluator, wanted, found = evaluator_of(texts), 0, 0
    for noun in random.Random(0).sample(sorted(nouns), 300):
        forms = {noun + particle for particle in particles}
        having = {at for at, some in enumerate(words) if not forms.isdisjoint(some)}
        wanted, found = wanted + len(having), found + len(having & set(hits(evaluator, noun)))
    print(f"found {found} of {wanted}")
    assert found >= 0.98 * wanted > 1000
