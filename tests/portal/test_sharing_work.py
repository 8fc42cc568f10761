"""Work that is spread over workers, and work that passes other work."""

import errno
import random
from datetime import date, timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from catalog.corpus import order
from catalog.corpus.models import Role
from catalog.intake.direct import store_rows
from catalog.jobs.queue import startable
from catalog.jobs.running import Interrupted, finish, run
from engine.text.analysis import Analyser
from portal import pipeline, sample
from portal.ahead import ANALYSE
from portal.management.verb import run_job
from tests.desk import Desk
from tests.news import SOUP, labelled, overnight
from tests.outcome import outcome

NEWS = [
    {"published": str(date(2026, 3, 20) - timedelta(one["days_ago"]))}
    | {k: one[k] for k in ("id", "title", "text")}
    for one in sample.items()
    if one["language"] == "ko"
]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr("catalog.rows.CHUNK", 12)
    monkeypatch.setattr("catalog.intake.loading.CHUNK", 12)
    monkeypatch.setattr("catalog.intake.importing.SMALL", 2000)
    monkeypatch.setattr("catalog.intake.admitting.PAUSE", 0)
    monkeypatch.setattr("catalog.corpus.order.PART", 20)
    monkeypatch.setattr("portal.ahead.LOT", 5)
    monkeypatch.setattr("portal.ahead._has_workers", lambda: True)


def loaded(name, *imports):
    desk = Desk(name)
    for rows in imports:
        desk.load(rows)
    return outcome(desk.corpus)


def test_the_cursor_analyses_nothing_that_other_workers_have(desk, monkeypatch):
    alone = loaded("alone", NEWS)
    run_job(desk.start(NEWS), advance=False)
    lots = list(ANALYSE.jobs(desk.corpus.pk))
    random.Random(0).shuffle(lots)
    assert all(run(lot.pk) for lot in lots) and not outcome(desk.corpus)["terms"]
    monkeypatch.setattr(Analyser, "_scan", lambda *given: pytest.fail("analysed twice"))
    desk.advance()
    assert outcome(desk.corpus) == alone
    assert not ANALYSE.jobs(desk.corpus.pk) and not desk.corpus.chunks.filter(name__contains="tok")


def test_with_meaning_other_workers_embed_in_any_language(polyglot, monkeypatch):
    run_job(polyglot.start(labelled(6)), advance=False)
    assert all(run(lot.pk) for lot in ANALYSE.jobs(polyglot.corpus.pk))
    monkeypatch.setattr("catalog.meaning.encoding.encoder", lambda: pytest.fail("embedded twice"))
    polyglot.advance()
    assert polyglot.corpus.space.embeddings.count() == 12


def test_tokens_made_before_an_edit_or_a_new_stop_word_are_not_used(desk):
    run_job(desk.start(NEWS), advance=False)
    assert all(run(lot.pk) for lot in ANALYSE.jobs(desk.corpus.pk)[:4])
    edit = {"id": desk.corpus.documents.get(sequence=1).key, "text": "부두 노동자 파업"}
    store_rows(desk.corpus, "API", [edit])
    desk.corpus.stop_words = "시장\n지난해"
    desk.corpus.save()
    desk.advance()
    calm = Desk("calm", stop_words=desk.corpus.stop_words)
    calm.load([*NEWS, edit])
    assert outcome(desk.corpus)["terms"] == outcome(calm.corpus)["terms"]


def test_a_full_disk_while_the_cursor_works_on_a_lot_loses_nothing(desk):
    run_job(desk.start(NEWS), advance=False)
    job = pipeline.ADVANCE.jobs(desk.corpus.pk).get()
    full = OSError(errno.ENOSPC, "No space")
    with patch("catalog.corpus.blobs.write", side_effect=full), pytest.raises(Interrupted):
        run(job.pk)
    assert finish(job).state == "done" and outcome(desk.corpus) == loaded("calm", NEWS)


def test_english_is_not_handed_around_and_people_see_no_lots(desk, client):
    run_job(desk.start(labelled()), advance=False)
    assert not ANALYSE.jobs(desk.corpus.pk)
    run_job(desk.start(NEWS), advance=False)
    client.force_login(desk.member(Role.EDITOR))
    assert ANALYSE.jobs(desk.corpus.pk) and ANALYSE.title not in client.get("/c/main/jobs/").text


def test_a_long_backlog_gives_way_to_another_corpus_and_then_goes_on(desk):
    other = Desk("other")
    for one, rows in [(desk, labelled()), (other, overnight())]:
        run_job(one.start(rows), advance=False)
    startable().update(sent=timezone.now())
    long, short = startable()
    assert run(long.pk) and order.cursor_of(desk.corpus).processed == 12
    assert run(short.pk) and other.search("comet") == ["comet"]
    assert run(long.pk) and outcome(desk.corpus) == loaded("calm", labelled())


def test_a_small_upload_passes_a_large_one_and_leaves_its_order_alone(desk):
    large, small = desk.start(NEWS[::-1]), desk.start(SOUP, "soup.txt")

    def halfway(job):
        if job.result.get("added") == 24 and small.state == "waiting":
            run_job(small)
            assert desk.search("leeks") and order.cursor_of(desk.corpus).processed == 1

    assert finish(large, halfway).state == small.state == "done"
    days = list(desk.corpus.documents.order_by("sequence").values_list("day", flat=True))
    assert days == sorted(days) and len(days) == len(NEWS) + 1


def test_a_table_of_corrections_waits_for_its_senders_large_file(desk):
    editor, row = desk.member(Role.EDITOR), [{"id": NEWS[0]["id"], "title": "Corrected"}]
    large = desk.start(NEWS, user=editor)
    desk.start(row, user=editor)
    assert list(startable()) == [large]
    anothers = desk.start(row, user=desk.member(Role.ADMINISTRATOR))
    desk.start(NEWS, user=editor)
    assert list(startable()) == [large, anothers]


@pytest.mark.parametrize("numbered", [20, 40, 60])
def test_an_import_that_stops_while_it_is_numbered_goes_on_in_the_same_order(desk, numbered):
    rows = [
        row | {"published": None} if at % 3 else row for at, row in enumerate(NEWS + labelled())
    ]
    job = desk.start(rows)

    def crash(job):
        if order.cursor_of(desk.corpus).admitted > numbered:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(job.pk, crash)
    finish(pipeline.ADVANCE.request(desk.corpus.pk))
    assert order.cursor_of(desk.corpus).processed == numbered
    run_job(job)
    calm = Desk("calm")
    calm.load(rows)
    places = [
        sorted(d.corpus.documents.values_list("sequence", "key", "day")) for d in (desk, calm)
    ]
    assert places[0] == places[1] and outcome(desk.corpus) == outcome(calm.corpus)
