"""Events and topics, from invented news."""

import pytest

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics import centroids, rarity
from engine.topics.archive import Archive
from engine.topics.detection import detect, summarise
from engine.topics.rarity import Rarity
from engine.topics.records import Known
from engine.topics.weights import Evidence

FERRY = Text("Ferry sinks off Tarnby", "The ferry Maren sank off Tarnby, and 40 were rescued.")
RESCUE = Text("40 rescued as Tarnby ferry sinks", "Boats rescued 40 from the Maren off Tarnby.")
INQUIRY = Text(
    "Inquiry blames pumps", "An inquiry blames worn pumps for the Maren ferry at Tarnby."
)
RATES = Text("Bank holds rates", "The central bank left its interest rate unchanged.")
CHESS = Text("Teenager wins chess title", "Ilka Voss became the youngest chess champion.")


@pytest.fixture(params=[1, 100], ids=["one by one", "one batch"])
def read(request):
    def read(*stories):
        archive = Archive()
        for start in range(0, len(stories), request.param):
            days, texts = zip(*stories[start : start + request.param], strict=True)
            archive.add(analyse(texts), days)
        return archive

    return read


def test_reports_of_one_happening_share_an_event(read):
    archive = read((0, FERRY), (0, RATES), (0.5, RESCUE), (1, CHESS))
    assert archive.events == [1, 2, 1, 3]
    assert archive.known[1][3:5] == (0.25, 2)
    assert len(set(archive.topics)) == 3


def test_only_the_first_story_is_novel(read):
    first, other, second = read((0, FERRY), (0, RATES), (0, RESCUE)).novelty
    assert first == other > 0.95
    assert 0 < second < 0.2


def test_a_report_that_joins_yesterdays_event_is_no_first_story(read):
    update = Text("Cranes raise the Maren", "Cranes raised the wreck off Tarnby for the insurers.")
    archive = read((0, FERRY), (1, update))
    assert archive.events == [1, 1]
    assert archive.novelty[1] < 0.5


def test_words_that_come_up_all_year_say_less_that_a_story_is_old(read):
    def story(at, more=""):
        own = " ".join(f"word{at}x{place}" for place in range(12))
        return Text("", f"{own} {more}")

    def novelty(first_day):
        others = [(first_day, Text(f"other{at}")) for at in range(50)]
        issues = [(first_day + 30 * at, story(at, "Tarnby Courier")) for at in range(6)]
        today = [story(6, "Tarnby Courier"), story(7, "rain"), story(8, "Tarnby Courier rain")]
        return read(*others, *issues, *((0, text) for text in today)).novelty[-1]

    assert novelty(first_day=-300) > novelty(first_day=-900) + 0.1


@pytest.mark.parametrize(
    "pair",
    [
        ("Workers strike at the port.", "The port opens a museum."),
        ("Strike closes port", "New laptop drops USB port"),
        ("항구에서 파업이 시작됐다", "항구에 박물관이 열렸다"),
        ("В порту началась забастовка", "В порту открыли музей"),
    ],
)
def test_one_shared_word_makes_neither_an_event_nor_a_topic(read, pair):
    archive = read(*((0, Text("", text)) for text in pair))
    assert archive.events == archive.topics == [1, 2]


def test_one_shared_word_is_enough_when_there_is_little_else(read):
    assert read((0, Text("Earthquake")), (0, Text("Earthquake hits"))).events == [1, 1]


def test_a_sequel_is_a_new_event_of_the_same_topic(read):
    archive = read((0, FERRY), (0, RESCUE), (1, RATES), (9, INQUIRY))
    assert archive.events == [1, 1, 2, 3]
    assert archive.topics[0] == archive.topics[3] != archive.topics[2]


def test_the_same_headline_a_month_apart_is_two_events(read):
    assert read((0, RATES), (28, RATES)).events == [1, 2]


def test_a_wrong_date_or_a_late_archive_harms_nothing(read):
    archive = read((0, FERRY), (365, FERRY), (-900, FERRY), (-900, RESCUE), (0, RESCUE))
    assert archive.events == [1, 2, 3, 3, 1]
    assert archive.novelty[2] > 0.95


def test_each_document_without_terms_is_an_event_of_its_own(read):
    archive = read((0, Text("!?")), (0, Text("The", "and so")), (0, FERRY), (0, Text("!?")))
    assert archive.events == [1, 2, 3, 4]
    assert len(set(archive.topics)) == 4


def test_notices_of_different_companies_stay_apart(read):
    form = "Shr {} cts vs {} cts Net {},000 vs {},000 Revs {} mln vs {} mln"
    notices = [
        Text(f"{first}{last} Corp 3rd qtr net", form.format(*range(6 * at, 6 * at + 6)))
        for at, (first, last) in enumerate(
            (first, last) for first in ("Ar", "Bel", "Cor", "Dun") for last in ("ex", "ton", "ia")
        )
    ]
    archive = Archive()
    archive.add(analyse(notices), [0] * len(notices))
    assert len(set(archive.events)) == len(notices)


def test_a_date_and_a_time_do_not_make_a_table_of_a_short_report():
    dated = Text(
        FERRY.title, f"Posted 03 / 14 / 2013, 06 : 37. {FERRY.text} {RESCUE.text} {INQUIRY.text}"
    )
    notice = Text("Arex Corp 3rd qtr net", "Shr 12 cts vs 10 cts Net 340,000 vs 290,000")
    assert Evidence.of(analyse([dated, notice])).is_table.tolist() == [False, True]


def test_an_emptied_event_takes_back_its_corrected_document_without_the_old_words():
    words = Rarity()
    emptied = summarise(analyse([FERRY]), [0], words)._replace(size=0)
    found = detect(analyse([CHESS, RESCUE]), [1, 1], [Known(3, 7, 1, *emptied)], words)
    assert found.events == [-1, 3]
    assert found.changed[3][:2] == (1, 1)
    matrix, _ = centroids.decode([found.changed[3].centroid], Evidence.of([]).counts.hashes)
    assert (matrix.data**2).sum() == pytest.approx(1, abs=0.01)


def test_no_documents_change_nothing(read):
    archive = read((0, FERRY))
    archive.add([], [])
    Archive().add([], [])
    assert archive.events == [1]
    assert len(archive.known) == 1


def test_names_and_numbers_weigh_more_in_either_alphabet():
    evidence = Evidence.of(analyse([Text("Storm", "hits Tarnby 40 шторм Ярцево")]))
    assert evidence.emphasis.tolist() == [1, 1, 1.5, 1.5, 1, 1.5]


def test_what_is_remembered_does_not_grow(monkeypatch):
    monkeypatch.setattr(rarity, "MOST_DOCUMENTS", 4)
    archive = Archive()
    for at in range(10):
        text = " ".join(f"word{at}x{place}" for place in range(20))
        archive.add(analyse([FERRY._replace(text=f"{FERRY.text} " * 9 + text)]), [0])
    assert len(archive.known[1].centroid) == centroids.TERMS * centroids.ENTRY.itemsize
    assert len(archive.rarity.dump()) == len(Rarity().dump())
    assert Rarity.load(archive.rarity.dump()).documents <= 4


def test_chinese_reports_meet_though_one_shortens_the_names():
    archive = Archive()
    titles = ["北京大学环境保护部", "北大环保部", "球队赢得冠军"]
    archive.add(analyse([Text(title, "", "zh") for title in titles]), [0] * 3)
    assert archive.events == [1, 1, 2]


def test_two_shootings_in_different_towns_are_two_events():
    form = "Police in {0} said that {1}, {2}, was shot dead on {3} Street. {0} police seek a man."
    places = [("Alder", "Tom Reyes", 31, "Oak"), ("Brill", "Ian Kopp", 45, "Mill")]
    earlier = [(f"Town{at}", f"Al{at} Bo{at}", 50 + at, f"Elm{at}") for at in range(20)]
    texts = [Text(f"Man shot dead in {one[0]}", form.format(*one)) for one in earlier + places]
    archive = Archive()
    follow_up = Text("Alder victim named", "Tom Reyes, 31, died on Oak Street.")
    archive.add(analyse([*texts, follow_up]), [*range(-600, 0, 30), 0, 0, 0])
    assert archive.events[-1] == archive.events[-3] != archive.events[-2]


@pytest.mark.parametrize("days", [[0], [0, 0, 0]])
def test_a_batch_needs_a_day_for_each_document(days):
    with pytest.raises(ValueError, match=f"2 documents, but {len(days)} days"):
        Archive().add(analyse([FERRY, RATES]), days)
