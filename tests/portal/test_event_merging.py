"""The merging pass, editors' decisions, and a corpus's choice of detector."""

import json
from random import Random

import pytest
from django.core.management import call_command

from catalog.corpus.batch import Batch, analyse
from catalog.search.finding import Finder
from catalog.topics.detection import detect_events
from catalog.topics.models import Event, Report, Topic
from catalog.topics.preview import preview
from catalog.topics.regrouping import rebuild
from engine.evaluate.grouping import bcubed
from engine.search.index import having
from engine.topics import rules
from portal import sample
from tests.desk import Desk
from tests.news import item, json_lines, overnight

FERRY, RESCUE = "ferry sinks tarnby maren", "divers rescue passengers harbour"
BOTH = [f"{FERRY} {RESCUE} word{at}" for at in range(9)]


def load(desk, **titles):
    desk.load([item(key, title, "", "2026-03-04") for key, title in titles.items()])


def event_of(desk, key):
    return Event.objects.get(reports__document__key=key, corpus=desk.corpus)


@pytest.fixture
def apart(desk, monkeypatch):
    """Two events of one happening. `unite` brings the reports that show it, and the pass."""
    monkeypatch.setattr(rules, "PERIOD", 8)
    load(desk, ferry=FERRY, rescue=RESCUE, chess="teenager wins chess title")
    return event_of(desk, "ferry"), event_of(desk, "rescue")


def unite(desk):
    load(desk, **{f"both{at}": title for at, title in enumerate(BOTH)})


def test_events_that_grow_together_merge_and_the_old_id_points_onward(desk, apart):
    unite(desk)
    survivor = event_of(desk, "ferry")
    (absorbed,) = Event.objects.filter(merged_into=survivor)
    assert {survivor, absorbed} == set(apart)
    assert (survivor.size, survivor.reports.count(), absorbed.size) == (11, 11, 0)
    assert Topic.objects.get(pk=absorbed.topic_id).merged_into == survivor.topic
    assert len(Finder(desk.corpus).search("", having("event", survivor.pk), size=20).matches) == 11


@pytest.mark.parametrize("decision", [{"is_edited": True}, {"title": "The Maren"}])
@pytest.mark.parametrize("which", [0, 1])
def test_an_editors_event_survives_a_merge_and_keeps_its_topic(desk, apart, decision, which):
    Event.objects.filter(pk=apart[which].pk).update(**decision)
    unite(desk)
    assert event_of(desk, "ferry") == event_of(desk, "rescue") == apart[which]
    assert event_of(desk, "ferry").topic_id == apart[which].topic_id


@pytest.mark.parametrize("model", [Event, Topic])
def test_what_editors_have_parted_stays_apart(desk, apart, model):
    model.objects.update(is_edited=True)
    unite(desk)
    found = event_of(desk, "ferry"), event_of(desk, "rescue")
    assert [(e.pk, e.topic_id) for e in found] == [(e.pk, e.topic_id) for e in apart]


def test_topics_merge_though_their_titled_events_do_not(desk, apart):
    Event.objects.update(title="Named")
    unite(desk)
    ferry, rescue = event_of(desk, "ferry"), event_of(desk, "rescue")
    assert ferry != rescue
    assert ferry.topic == rescue.topic == Topic.objects.exclude(merged_into=None).get().merged_into
    assert (
        len(Finder(desk.corpus).search("", having("topic", ferry.topic_id), size=20).matches) == 11
    )


def test_an_event_emptied_by_an_edit_points_to_where_its_document_went(desk, apart):
    load(desk, rescue=f"{FERRY} today")
    ferry, rescue = (Event.objects.get(pk=event.pk) for event in apart)
    assert (rescue.merged_into, rescue.topic.merged_into, ferry.size) == (ferry, ferry.topic, 2)


def test_a_pinned_document_stays_when_edited_and_its_event_takes_its_new_words(desk, apart):
    Report.objects.filter(document__key="rescue").update(is_pinned=True)
    load(desk, rescue="teenager wins chess title again")
    assert event_of(desk, "rescue") == apart[1]
    load(desk, later=f"{RESCUE} today")
    assert event_of(desk, "later") not in apart


def test_a_first_story_names_the_nearest_earlier_event(desk, apart):
    load(desk, fares="ferry fares rise again next summer under new island timetable plan")
    assert event_of(desk, "fares") not in apart
    assert desk.document("fares").report.nearest == apart[0]
    assert desk.document("chess").report.nearest is None


def test_rebuilding_follows_moved_documents_and_restarts_a_batch_in_progress(desk, apart):
    batch = Batch.load(desk.corpus, desk.corpus.documents.filter(key="chess"))
    analyse(batch)
    detect_events(batch)
    assert batch.is_current()
    apart[1].reports.update(event=apart[0])
    rebuild(desk.corpus, [event.pk for event in apart])
    assert not batch.is_current()
    load(desk, later=f"{RESCUE} today")
    assert (event_of(desk, "later"), event_of(desk, "later").size) == (apart[0], 3)


def test_the_textbook_detector_joins_the_best_event_or_all_above_its_threshold(db):
    found = {}
    for detector, threshold in [("textbook", 0.3), ("textbook-all", 0.3), ("textbook", 0.9)]:
        desk = Desk(f"{detector}{len(found)}", detector=detector, threshold=threshold)
        load(desk, ferry=f"{FERRY} monday", rescue=RESCUE, both=f"{FERRY} {RESCUE}")
        events = [having("event", event_of(desk, key).pk) for key in ("ferry", "rescue")]
        sizes = [len(Finder(desk.corpus).search("", event).matches) for event in events]
        found[detector, threshold] = sizes, len(desk.export()["both"].get("events", []))
    assert list(found.values()) == [([1, 2], 0), ([2, 2], 2), ([1, 1], 0)]


def english_sample():
    return [
        item(one["id"], one["title"], one["text"], f"2026-03-{28 - one['days_ago'] // 2}")
        for one in sample.items()
        if one["language"] == "en"
    ]


def test_a_broader_setting_gives_fewer_groups_as_its_preview_says(db):
    desk = Desk(breadth=2)
    desk.load(english_sample())
    narrow, broad = preview(desk.corpus, -2), preview(desk.corpus, 2)
    assert len(narrow) > len(broad)
    assert sum(map(len, narrow)) > sum(map(len, broad))
    assert desk.corpus.events.count() == pytest.approx(sum(map(len, broad)), rel=0.1)


@pytest.mark.parametrize("level", ["event", "topic"])
def test_evaluation_gives_the_groups_of_the_pipeline(desk, tmp_path, capsys, level):
    news = sorted([*english_sample(), *overnight()], key=lambda row: row["published"])
    for start in range(0, len(news), 30):
        desk.load(news[start : start + 30])
    groups = {key: row[level] for key, row in desk.export().items()}
    file, plot = tmp_path / "news.jsonl", tmp_path / "det.svg"
    file.write_bytes(json_lines([row | {"group": groups[row["id"]]} for row in news]))
    call_command("evaluate", f"{level}s", str(file), "--batch=30", f"--plot={plot}")
    figures = json.loads(capsys.readouterr().out)
    assert (figures["bcubed_f1"], figures["documents"]) == (1, len(news))
    assert 0 <= figures["first_story_cost"] < 1
    assert plot.read_text().startswith("<svg")


def test_b_cubed_weighs_each_document_alike():
    assert bcubed("aab", "xxx") == pytest.approx((5 / 9, 1, 5 / 7))


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_event_that_turns_out_to_be_two_is_parted_unless_an_editor_settled_it(desk, is_edited):
    def report(place, at):
        words = [f"quake{n}" for n in range(18)] + [f"{place}{n}" for n in range(16)]
        own = [f"{place}{at}x{n}" for n in range(2)]
        return item(f"{place}{at}", "", " ".join(Random(at).sample(words + own, 36)), "2026-03-04")

    desk.load([item(at, f"other{at}", "", "2026-03-04") for at in range(200)])
    desk.load([report("aceh", 0), report("papua", 1)])
    first = event_of(desk, "aceh0")
    assert event_of(desk, "papua1") == first
    Event.objects.filter(pk=first.pk).update(is_edited=is_edited)
    later = [report(place, at) for at in range(2, 6) for place in ("aceh", "papua")]
    desk.load([*later, report("papua", 1) | {"id": "copy"}])
    aceh, papua = event_of(desk, "aceh5"), event_of(desk, "papua5")
    assert (aceh, papua.topic, papua == first) == (first, first.topic, is_edited)
    assert event_of(desk, "papua1") == event_of(desk, "copy") == papua
    matches = Finder(desk.corpus).search("", having("event", papua.pk)).matches
    assert papua.size == len(matches) == (10 if is_edited else 5)
