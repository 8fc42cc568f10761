import random
import re
from datetime import date, timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.search.finding import Finder
from catalog.topics.ranking import ranked
from engine.search.index import everything
from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.topics.digest import digest
from portal.changes import undo
from tests.browsing import get, post
from tests.news import COMET, STRIKE, STRIKE_AGAIN, item, overnight
from tests.remembered import remembered


@remembered
def stock(desk):
    desk.load(overnight())


@pytest.fixture
def editor(desk, client):
    stock(desk)
    client.force_login(desk.member(Role.ADMINISTRATOR))
    return client


def group_of(desk, key, level="event"):
    return desk.export()[key][level]


def together(desk, level="event"):
    groups = {}
    for key, row in desk.export().items():
        groups.setdefault(row[level], []).append(key)
    return sorted(map(sorted, groups.values()))


def regroup(editor, level, pk, **form):
    return post(editor, f"regroup-{level}", pk, **form)


def undo_last(desk):
    undo.undo(desk.corpus.edits.filter(is_undone=False).latest("pk"))


APART = [["comet"], ["more", "reprint", "strike"]]


@pytest.mark.parametrize("level", ["event", "topic"])
def test_a_merged_ones_address_redirects_until_the_merge_is_undone(desk, editor, level):
    comet, strike = (group_of(desk, key, level) for key in ("comet", "strike"))
    address = {pk: reverse(level, args=["main", pk]) for pk in (comet, strike)}
    regroup(editor, level, comet, action="merge", other=f"http://localhost{address[strike]}")
    assert len(together(desk, level)) == len(together(desk, "topic")) == 1
    assert editor.get(address[comet])["Location"] == address[strike]
    assert "Comet with two tails" in editor.get(address[strike]).text
    undo_last(desk)
    assert together(desk) == together(desk, "topic") == APART
    assert "Comet with two tails" not in editor.get(address[strike]).text.split("<aside>")[0]


def test_a_merge_binds_later_reports(desk, editor):
    regroup(
        editor, "event", group_of(desk, "comet"), action="merge", target=group_of(desk, "strike")
    )
    desk.load([item("later", "Quenby comet shows two tails", COMET[:110], "2026-03-04T12:00")])
    assert group_of(desk, "later") == group_of(desk, "strike")


def test_a_split_takes_copies_along_binds_later_reports_and_can_be_undone(desk, editor):
    regroup(
        editor, "event", group_of(desk, "strike"), action="split", member=desk.document("strike").pk
    )
    assert together(desk) == [["comet"], ["more"], ["reprint", "strike"]]
    desk.load([item("later", "Fruit to rot, exporters warn", STRIKE[100:], "2026-03-04T12:00")])
    desk.load([{"id": "strike", "text": STRIKE_AGAIN + " Nothing more was said."}])
    assert group_of(desk, "later") == group_of(desk, "strike") != group_of(desk, "more")
    undo_last(desk)
    assert together(desk) == [["comet"], ["later", "more", "reprint", "strike"]]


def test_a_merge_holds_when_either_side_is_edited_and_its_undo_returns_former_copies(desk, editor):
    regroup(
        editor, "event", group_of(desk, "strike"), action="merge", target=group_of(desk, "comet")
    )
    desk.load(
        [{"id": "comet", "text": f"{COMET} It is faint."}, {"id": "strike", "text": STRIKE[:150]}]
    )
    assert len(together(desk)) == 1
    undo_last(desk)
    assert together(desk) == APART


def test_a_name_follows_a_report_whose_date_is_corrected(desk, editor):
    regroup(editor, "event", group_of(desk, "comet"), action="rename", title="Two tails")
    desk.load([{"id": "comet", "published": "2025-03-04"}])
    assert desk.document("comet").report.event.title == "Two tails"


def test_a_wrong_date_neither_heads_the_new_page_nor_misplaces_an_undated_report(desk, editor):
    desk.load(
        [item("far", "Leek harvest fails", "", "2999-01-01"), {"id": "bare", "text": STRIKE[60:]}]
    )
    assert group_of(desk, "bare") == group_of(desk, "strike")
    assert "Leek" not in get(editor, "first-stories").text


def test_an_event_is_split_off_its_topic(desk, editor):
    topic = group_of(desk, "strike", "topic")
    regroup(editor, "topic", group_of(desk, "comet", "topic"), action="merge", target=topic)
    regroup(editor, "topic", topic, action="split", member=group_of(desk, "comet"))
    assert together(desk, "topic") == APART
    undo_last(desk)
    assert len(together(desk, "topic")) == 1


def test_an_undo_out_of_turn_is_refused_and_changes_nothing(desk, editor):
    first = group_of(desk, "strike")
    regroup(editor, "event", first, action="split", member=desk.document("more").pk)
    regroup(editor, "event", first, action="merge", target=group_of(desk, "more"))
    with pytest.raises(undo.CannotUndo):
        undo.undo(desk.corpus.edits.earliest("pk"))
    assert together(desk) == APART


@pytest.mark.parametrize(
    ("form", "advice"),
    [
        ({"action": "split"}, "Tick what"),
        ({"action": "merge"}, "Choose where"),
        ({"action": "merge", "other": "999999"}, "none with that number"),
        ({"action": "rename", "title": "x" * 300}, "at most 200"),
    ],
)
def test_a_correction_that_makes_no_sense_is_explained(desk, editor, form, advice):
    assert advice in regroup(editor, "event", group_of(desk, "strike"), **form).text
    assert not desk.corpus.edits.exists()


def test_an_editors_name_shows_in_lists(desk, editor):
    regroup(
        editor, "topic", group_of(desk, "strike", "topic"), action="rename", title="<b>Port row"
    )
    assert "&lt;b&gt;Port row" in get(editor, "topics").text
    undo_last(desk)
    assert "Port row" not in get(editor, "topics").text


def test_topics_rank_by_independent_sources_and_by_burst(desk):
    def reports(name, text, day, sources):
        words = text.split()
        return [
            item(
                f"{name}{day}{at}",
                name,
                " ".join(random.Random(10 * day + at).sample(words, len(words))),
                f"2026-03-{day}",
                source=source,
            )
            for at, source in enumerate(sources)
        ]

    reprints = [
        item(at, "Soup", "Simmer the leeks", "2026-03-20", source=f"S{at}") for at in range(9)
    ]
    steady = [row for day in (17, 18, 19, 20) for row in reports("Dockers", STRIKE, day, "ABC")]
    desk.load([*reprints, *steady, *reports("Comet", COMET, 20, "ABC")])
    found = ranked(Finder(desk.corpus), everything(), (date(2026, 3, 20),) * 2)
    assert [one.topic for one in found] == [
        group_of(desk, key, "topic") for key in ("Comet200", "Dockers200", 0)
    ]
    assert [(one.sources, one.is_rising) for one in found] == [(3, True), (3, False), (1, False)]


def test_what_arrived_since_the_last_visit_is_marked(desk, editor):
    address = reverse("topics", args=["main"])
    assert "since your last visit" not in editor.get(address).text
    desk.corpus.visits.update(at=F("at") - timedelta(hours=9))
    desk.load([item("soup", "Leek harvest fails", "Growers blame frost.", "2026-03-05")])
    assert "1 report is new" in editor.get(address).text
    only_new = editor.get(address, {"new": 1}).text
    assert "Leek harvest" in only_new and "Dockers" not in only_new


def test_the_new_page_lists_first_stories_with_the_nearest_earlier_event(desk, editor):
    desk.load(
        [
            item(
                "tugs",
                "Halvern buys tugs",
                "The port authority ordered two tugs from a yard.",
                "2026-03-19",
            )
        ]
    )
    stories = get(editor, "first-stories").context["stories"]
    assert [card.id for card, _, _ in stories] == [
        desk.document(k).pk for k in ("tugs", "comet", "strike")
    ]
    assert stories[0][2].id == group_of(desk, "strike")


def test_a_topic_page_sums_up_with_sources_and_finds_related_earlier_topics(desk, editor):
    desk.load([item("old", "Halvern dockers strike", STRIKE_AGAIN, "2025-01-01")])
    page = get(editor, "topic", group_of(desk, "strike", "topic")).context
    assert all(
        sentence in f"{STRIKE} {STRIKE_AGAIN}" and card.source for sentence, card in page["summary"]
    )
    assert len(page["summary"]) >= 2 and "Port Halvern" in page["digest"].names
    assert page["first"].id == desk.document("strike").pk
    assert [group.topic for group in page["related"]] == [group_of(desk, "old", "topic")]


@pytest.mark.parametrize(
    ("text", "name", "word"),
    [
        ("정부는 서울에서 반도체 수출을 논의했다.", "서울", "반도체"),
        ("政府在上海讨论芯片出口。", "上海", "芯片"),
        ("Вчера министр Иван Орлов обсудил экспорт.", "Иван Орлов", "экспорт"),
    ],
)
def test_names_are_told_from_other_words_in_each_language(text, name, word):
    found = digest([Text(text=text)], analyse, lambda term: 1.0)
    assert found.names == [name] and word in found.words


def test_breadth_is_previewed_before_it_is_saved(desk, editor):
    address = reverse("breadth", args=["main"])
    assert "3 documents would make 2 events" in editor.get(address, {"breadth": 1}).text
    desk.corpus.refresh_from_db()
    assert desk.corpus.breadth == 0
    editor.post(address, {"breadth": 1})
    desk.corpus.refresh_from_db()
    assert desk.corpus.breadth == 1


def test_the_topics_page_exports_the_period_that_it_shows(desk, client):
    recent = [item(at, f"Notice{at}", "", "2026-03-04T08:00") for at in range(20)]
    desk.load([*recent, item("old", "Long ago", "", "2020-03-04T08:00")])
    client.force_login(desk.member(Role.READER))

    def exported(query):
        page = client.get(f"/c/main/topics/{query}").text
        link = re.search(r'href="([^"]*export\.jsonl[^"]*)"', page)[1].replace("&amp;", "&")
        return b"".join(client.get(link).streaming_content).count(b"\n")

    assert [exported(query) for query in ("", "?ever=1", "?until=2021-01-01")] == [20, 21, 1]


@pytest.mark.parametrize("action", ["merge", "split"])
def test_a_correction_is_undone_though_one_of_its_documents_was_deleted(desk, editor, action):
    strike, comet = desk.document("strike"), group_of(desk, "comet")
    regroup(editor, "event", strike.report.event_id, action=action, member=strike.pk, target=comet)
    post(editor, "delete-document", strike.pk)
    undo_last(desk)
    assert together(desk) == [["comet"], ["more", "reprint"]]


def test_a_split_is_undone_though_a_copy_was_edited_into_other_news(desk, editor):
    strike = desk.document("strike")
    regroup(editor, "event", strike.report.event_id, action="split", member=strike.pk)
    desk.load([{"id": "reprint", "title": "Two tails", "text": COMET[:110]}])
    undo_last(desk)
    assert together(desk) == [["comet", "reprint"], ["more", "strike"]]
