import random

import pytest

from catalog import rows
from catalog.jobs.running import run
from catalog.search.finding import Finder
from portal import sample
from portal.management.verb import run_job
from tests.desk import Desk
from tests.news import COMET, STRIKE, item, overnight


def grouping(desk):
    """The results that must not depend on ids."""
    found = desk.export()
    firsts = {
        (level, row[level]): key
        for key, row in reversed(found.items())
        for level in ("event", "topic")
    }
    return {
        key: (
            firsts["event", row["event"]],
            firsts["topic", row["topic"]],
            row["novelty"],
            row["duplicate_of"],
        )
        for key, row in found.items()
    }


def events(desk):
    return {key: result[0] for key, result in grouping(desk).items()}


OVERNIGHT = {"strike": "strike", "reprint": "strike", "more": "strike", "comet": "comet"}


def test_reports_of_one_happening_share_an_event_and_a_reprint_is_a_copy(desk):
    desk.load(overnight())
    found = desk.export()
    assert events(desk) == OVERNIGHT
    assert [row["duplicate_of"] for row in found.values()] == [None, "strike", None, None]
    assert found["comet"]["novelty"] > found["more"]["novelty"] > found["reprint"]["novelty"] == 0


def test_in_a_file_that_runs_newest_first_the_earliest_report_is_the_first_story(desk):
    desk.load(overnight()[::-1])
    assert events(desk) == OVERNIGHT


def test_a_wrong_date_or_a_late_archive_leaves_current_events_alone(desk):
    first, *rest = overnight()
    desk.load([first])
    desk.load([item("future", first["title"], STRIKE, "2999-01-01")])
    desk.load([item("archive", first["title"], STRIKE, "1990-01-01")])
    desk.load(rest)
    assert events(desk) == OVERNIGHT | {"future": "future", "archive": "archive"}
    assert str(Finder(desk.corpus).today) == "2026-03-04"


def test_the_same_routine_headline_a_month_apart_is_two_events_and_no_copy(desk):
    desk.load([item(month, "Bank holds rates", "", f"2026-0{month}-04") for month in (3, 4)])
    assert events(desk) == {3: 3, 4: 4}
    assert desk.export()[4]["duplicate_of"] is None


def test_an_undated_document_stays_undated_and_joins_those_it_came_with(desk):
    desk.load([row | {"published": None} if row["id"] == "more" else row for row in overnight()])
    assert events(desk) == OVERNIGHT
    assert desk.export()["more"]["published"] is None


def test_an_edited_document_moves_and_its_copy_becomes_the_original(desk):
    desk.load(overnight())
    novelty = desk.export()["strike"]["novelty"]
    desk.load([{"id": "strike", "title": "Comet with two tails seen", "text": COMET[:120]}])
    found = desk.export()
    assert found["strike"]["event"] == found["comet"]["event"] != found["reprint"]["event"]
    assert (found["reprint"]["duplicate_of"], found["strike"]["novelty"]) == (None, novelty)


def test_the_earnings_flashes_of_different_firms_are_different_events(desk):
    flashes = [
        f"FIRM{chr(65 + at % 26)}{chr(65 + at // 26)} CORP 3RD QTR SHR {at % 7} CTS VS {at % 5} CTS"
        for at in range(40)
    ]
    others = [item(f"x{at}", f"Story{at} about thing{at}", "") for at in range(300)]
    desk.load(others + [item(at, flash, "") for at, flash in enumerate(flashes)])
    assert len(set(map(events(desk).get, range(40)))) > 30


def test_a_collection_has_copies_but_no_events(db):
    desk = Desk(kind="collection")
    desk.load(overnight())
    assert [desk.export()["reprint"][key] for key in ("event", "duplicate_of")] == [None, "strike"]


@pytest.mark.parametrize("seed", range(2))
def test_interrupted_and_lagging_work_gives_the_results_of_an_unbroken_run(db, monkeypatch, seed):
    monkeypatch.setattr(rows, "CHUNK", 20)
    news = [
        item(one["id"], one["title"], one["text"], f"2026-03-{28 - one['days_ago'] // 2}")
        for one in sample.items()
        if one["language"] == "en"
    ]
    unbroken, broken, chance = Desk("unbroken"), Desk("broken"), random.Random(seed)
    for part in (news[:50], news[50:]):
        unbroken.load(part)
        broken.start(part)

    def now_and_then(job):
        if chance.random() < 0.12:
            raise KeyboardInterrupt

    interruptions = 0
    while job := broken.corpus.jobs.filter(state="waiting").order_by("pk").first():
        try:
            run(job.pk, now_and_then)
        except KeyboardInterrupt:
            interruptions += 1
    assert interruptions > 0
    assert grouping(broken) == grouping(unbroken)
    assert sum(job.result.get("added", 0) for job in broken.corpus.jobs.all()) == len(news)


def test_the_sample_is_filed_and_grouped_by_the_real_pipeline(db, admin_user):
    from catalog.export.rows import rows_of

    corpus = sample.load(admin_user, run_job)
    assert sample.load(admin_user, run_job) == corpus
    found, items = {row["id"]: row for row in rows_of(corpus)}, list(sample.items())
    assert len(found) == len(items) >= 200
    assert all(found[one["id"]]["language"] == one["language"] for one in items)
    assert sum(row["duplicate_of"] is not None for row in found.values()) >= 5
    open_items = [one for one in items if "expected" in one]
    right = [one for one in open_items if set(found[one["id"]]["filed"]) & set(one["expected"])]
    assert len(right) > 0.8 * len(open_items)
    assert len({row["event"] for row in found.values()}) < 0.85 * len(found)
    assert corpus.profiles.get().matches.count() > 10
