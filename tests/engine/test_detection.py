"""Events and topics, from invented news."""

import pytest

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics import centroids, rarity
from engine.topics.detection import detect, summarise
from engine.topics.rarity import Rarity
from engine.topics.rules import EVENTS, TOPICS
from engine.topics.weights import Evidence

FERRY = Text("Ferry sinks off Tarnby", "The ferry Maren sank off Tarnby, and 40 were rescued.")
RESCUE = Text("40 rescued as Tarnby ferry sinks", "Boats rescued 40 from the Maren off Tarnby.")
INQUIRY = Text(
    "Inquiry blames pumps", "An inquiry blames worn pumps for the Maren ferry at Tarnby."
)
RATES = Text("Bank holds rates", "The central bank left its interest rate unchanged.")
CHESS = Text("Teenager wins chess title", "Ilka Voss became the youngest chess champion.")


class Archive:
    """What the catalog does with the detector, in memory."""

    def __init__(self, rules=(EVENTS, TOPICS)):
        self.rules, self.statistics = rules, b""
        self.known, self.topic_of, self.events, self.novelty = {}, [], [], []

    def add(self, documents, days):
        words, known = Rarity.load(self.statistics), list(self.known.values())
        found = detect(documents, days, known, self.topic_of, words, self.rules)
        self.statistics, highest = words.dump(), max(self.topic_of, default=0)
        self.known |= found.changed
        self.topic_of += [highest - topic if topic < 0 else topic for topic in found.topics]
        self.events += found.events
        self.novelty += found.novelty

    @property
    def topics(self):
        return [self.topic_of[event] for event in self.events]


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
    assert archive.events == [0, 1, 0, 2]
    assert archive.known[0][:2] == (0.25, 2)
    assert len(set(archive.topics)) == 3


def test_only_the_first_story_is_novel(read):
    first, other, second = read((0, FERRY), (0, RATES), (0, RESCUE)).novelty
    assert first == other > 0.95
    assert 0 < second < 0.2


def test_a_sequel_is_a_new_event_of_the_same_topic(read):
    archive = read((0, FERRY), (0, RESCUE), (1, RATES), (9, INQUIRY))
    assert archive.events == [0, 0, 1, 2]
    assert archive.topics[0] == archive.topics[3] != archive.topics[2]


def test_the_same_headline_a_month_apart_is_two_events(read):
    assert read((0, RATES), (28, RATES)).events == [0, 1]


def test_a_wrong_date_or_a_late_archive_harms_nothing(read):
    archive = read((0, FERRY), (365, FERRY), (-900, FERRY), (-900, RESCUE), (0, RESCUE))
    assert archive.events == [0, 1, 2, 2, 0]
    assert archive.novelty[2] > 0.95


def test_each_document_without_terms_is_an_event_of_its_own(read):
    archive = read((0, Text("!?")), (0, Text("The", "and so")), (0, FERRY), (0, Text("!?")))
    assert archive.events == [0, 1, 2, 3]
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


def test_an_emptied_event_takes_back_its_corrected_document_without_the_old_words():
    words = Rarity()
    emptied = summarise(analyse([FERRY]), [0], words)._replace(size=0)
    found = detect(analyse([CHESS, RESCUE]), [1, 1], [emptied], [7], words)
    assert found.events == [1, 0]
    assert found.changed[0][:2] == (1, 1)
    matrix, _ = centroids.decode([found.changed[0].centroid], Evidence.of([]).counts.hashes)
    assert (matrix.data**2).sum() == pytest.approx(1, abs=0.01)


def test_no_documents_change_nothing(read):
    archive = read((0, FERRY))
    archive.add([], [])
    Archive().add([], [])
    assert archive.events == [0]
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
    assert len(archive.known[0].centroid) == centroids.TERMS * centroids.ENTRY.itemsize
    assert len(archive.statistics) == len(Rarity().dump())
    assert Rarity.load(archive.statistics).documents <= 4
