import random
import unicodedata

import pytest

from engine.text import analysis
from engine.text.analysis import Analyser, analyse
from engine.text.characters import compose
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text, has_weight


def terms(text, analyser=analyse, title=""):
    found = analyser([Text(title, text)])[0].terms.split()
    return [term.replace("/", "") for term in found if has_weight(term)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The bank raised its rates", "en"),
        ("LOS ANGELES BANK SETS PAYOUT", "en"),
        ("Erdoğan visits São Paulo", "en"),
        ("Galaxy S24 Ultra 출시", "ko"),
        ("美中 정상 회담", "ko"),
        ("政府支持5G产业", "zh"),
        ("Apple MacBook Pro подорожал", "ru"),
        ("Le président de la République visite les régions du nord", "fr"),
        ("Уряд вирішив підвищити мінімальну заробітну плату з першого січня", "uk"),
        ("政府は半導体の産業を支援する", "ja"),
        ("Η κυβέρνηση ανακοίνωσε νέα μέτρα για την οικονομία", "el"),
    ],
)
def test_the_language_is_detected(text, language):
    assert analyse([Text(text=text)])[0].language == language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The banks are raising rates", ["bank", "rais", "rate"]),
        ("Apple's R&D in the U.S. cost 1,200.5", ["appl", "r&d", "US", "cost", "1200.5"]),
        ("who told us that the WHO uses IT", ["told", "WHO", "use", "IT"]),
        ("정부는 반도체를 지원한다", ["정부", "반도체", "지원"]),
        ("주가가 올랐다", ["주가", "오르다"]),
        ("政府支持芯片的产业", ["政府", "支持", "芯片", "产业"]),
        ("Новые меры для банков", ["нов", "мер", "банк"]),
        ("새 chips 출시", ["chip", "출시"]),
        ("韩国总统访问中国首都서울을", ["韩国", "总统", "访问", "中国", "首都", "서울"]),
        ("发布5G phones", ["发布", "5g", "phone"]),
        ("Вышли новые phones", ["вышл", "нов", "phone"]),
        (
            "Les nations et les régions de la France",
            "les nations et les régions de la france".split(),
        ),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_each_language_gets_its_terms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("café", unicodedata.normalize("NFD", "café")),
        ("반도체 수출", unicodedata.normalize("NFD", "반도체 수출")),
        ("ＡＰＰＬＥ ５Ｇ", "apple 5g"),
        ("ёлка", "елка"),
        ("за́мок", "замок"),
        ("nego\u00adtiate", "negotiate"),
        ("中國的經濟發展", "中国的经济发展"),
        ("美, 北 제재 검토", "미국, 북한 제재 검토"),
        ("中·日 정상 회담", "중국·일본 정상 회담"),
    ],
)
def test_two_spellings_of_a_word_are_one_term(one, other):
    assert terms(one) == terms(other) != []


def test_no_texts_and_empty_texts_give_no_tokens():
    assert analyse([]) == []
    assert analyse([Text()])[0].terms.split() == []


def test_the_words_stay_as_written_for_display():
    assert analyse([Text("Banks raised", "中國經濟")])[0].words == "Banks raised\n中國 經濟"


@pytest.mark.parametrize(
    "title", ["[속보] 금리 인상", "[단독][포토] 금리 인상", "금리 인상(종합2보)"]
)
def test_a_headlines_tags_carry_no_weight(title):
    assert terms("", title=title) == ["금리", "인상"]


def test_a_headline_that_is_all_in_brackets_keeps_its_weight():
    assert terms("", title="[금리 인상]") == ["금리", "인상"]


@pytest.mark.parametrize("kind", ["names", "stop_words"])
def test_a_long_list_pasted_on_one_line_is_one_entry_and_stops_nothing(kind):
    line = " ".join(f"w{at}" for at in range(1000))
    analyser = Analyser(Lexicon(**{kind: (line, "w0 w1")}))
    [tokens] = analyser([Text(text=f"{line} and w0 w1 w2")])
    whole, *rest = (term.lstrip("~") for term in tokens.terms.split())
    assert (whole, rest) == (line.replace(" ", "_"), ["and", "w0_w1", "w2"])


def test_a_corpus_has_its_own_synonyms_stop_words_and_names():
    analyser = Analyser(
        Lexicon(
            stop_words=("Reuters",),
            synonyms=(("UK", "Britain", "United Kingdom"), ("chip", "반도체")),
            names=("New York", "갈피뉴스", "Windows"),
        )
    )
    assert terms("Reuters: Britain, the united\nkingdom and the UK", analyser) == ["uk"] * 3
    assert terms("New York's windows, New Yorkers", analyser) == [
        "new_york",
        "windows",
        "new",
        "yorker",
    ]
    assert terms("갈피뉴스는 반도체를 다룬다", analyser)[:2] == ["갈피뉴스", "chip"]


def test_a_very_long_korean_text_is_analysed_to_its_end():
    assert terms("정부는 반도체를 지원한다. " * 5000 + " " * 70_000 + "수출을")[-2:] == [
        "지원",
        "수출",
    ]


PIECES = [
    *"ab ZЯё5.,'&~+/_\n\t\0[]()美中国가를ㆍ\u0301\u3000ﷺ😀İß",
    "New York",
    "것이란",
    "\ud800",
    "'s",
]


@pytest.mark.parametrize("seed", range(5))
def test_any_batch_equals_its_texts_one_by_one_and_lines_up(seed, monkeypatch):
    monkeypatch.setattr(analysis, "AT_ONCE", 10 ** (2 + seed))
    chance, analyser = random.Random(seed), Analyser(Lexicon(names=("New York", "a/b", "C++")))
    texts = [
        Text(*("".join(chance.choices(PIECES, k=chance.randrange(25))) for _ in "tt"))
        for _ in range(100)
    ]
    batch, spans = analyser(texts), analyser.spans(texts)
    assert batch == [analyser([text])[0] for text in texts]
    for at, (text, tokens) in enumerate(zip(texts, batch, strict=True)):
        parts = zip(
            text, tokens.words.split("\n"), tokens.terms.split("\n"), spans[2 * at :], strict=False
        )
        for part, words, found, located in parts:
            assert len(words.split()) == len(found.split()) == len(located)
            assert [
                compose(part)[s.start : s.end].replace(" ", "_") for s in located
            ] == words.split()
