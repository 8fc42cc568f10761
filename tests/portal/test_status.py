import os
import time
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.corpus.models import Corpus, Cursor, Role
from catalog.filing.comparing import COMPARE
from catalog.jobs.models import Job
from catalog.jobs.queue import LONG
from portal import pulse, scheduler
from portal.accounts.models import User
from portal.pages.status import ROLES
from portal.pipeline import ADVANCE, TRAIN
from portal.pruning import prune_jobs
from tests.desk import Desk
from tests.news import labelled, overnight


@pytest.fixture(autouse=True)
def no_signs_yet(monkeypatch, tmp_path):
    monkeypatch.setattr(pulse, "FOLDER", tmp_path)
    monkeypatch.setattr(pulse, "KEY", f"test:{uuid.uuid4()}")


@pytest.fixture
def tick(monkeypatch):
    monkeypatch.setattr(scheduler, "dispatch", lambda: None)
    return scheduler.Scheduler().tick


def test_a_monitor_learns_of_missing_workers_and_waiting_jobs_but_of_no_corpus(db, client):
    TRAIN.request(Desk("mergers").corpus.pk, options={})
    response = client.get("/healthz")
    report = response.json()
    assert (response.status_code, report["status"], report["broker"]) == (200, "degraded", "ok")
    assert report["workers"][LONG] == {"alive": 0, "last_seen": None}
    assert report["backlog"][LONG]["waiting"] == 1

    for role in ROLES:
        pulse.beat(role)
    response = client.get("/healthz")
    assert (response.json()["status"], response.json()["scheduler"]["alive"]) == ("ok", 1)
    assert "mergers" not in response.text and f'"{os.uname().nodename}"' not in response.text


def test_a_monitor_learns_of_a_full_disk(db, client, monkeypatch):
    for role in ROLES:
        pulse.beat(role)
    monkeypatch.setattr("portal.pages.status.LEAST_ROOM", 1 << 62)
    report = client.get("/healthz").json()
    assert (report["status"], report["disk"]) == ("degraded", "full")


def test_a_worker_that_falls_silent_is_no_longer_counted(db, client, monkeypatch):
    pulse.beat(LONG)
    later = time.time() + pulse.SILENT + 1
    monkeypatch.setattr(time, "time", lambda: later)
    worker = client.get("/healthz").json()["workers"][LONG]
    assert worker["alive"] == 0 and worker["last_seen"] is not None


def test_only_a_site_administrator_sees_the_status_page_with_backlog_and_trouble(desk, client):
    desk.load(overnight())
    Cursor.objects.update(admitted=1238)
    Job.objects.update(state="waiting", error="The disk is full.")
    assert client.get("/status/").status_code == 302
    client.force_login(desk.member(Role.ADMINISTRATOR))
    assert client.get("/status/").status_code == 403
    assert "/status/" not in client.get("/c/main/").text
    client.force_login(User.objects.create_superuser("admin"))
    assert "/status/" in client.get("/c/main/").text
    page = client.get("/status/").text
    assert "No process runs for" in page and "1,234" in page and "The disk is full." in page


def test_old_jobs_go_but_for_imports_comparisons_and_the_latest_of_a_kind(desk):
    def add(task, days, state="done"):
        job = task.request(desk.corpus.pk)
        finished = timezone.now() - timedelta(days)
        Job.objects.filter(pk=job.pk).update(state=state, finished=finished)
        return job.pk

    imports = [desk.start(rows).pk for rows in (overnight(), labelled())]
    Job.objects.update(state="done", finished=timezone.now() - timedelta(400))
    for task, days in [(ADVANCE, 1), (TRAIN, 31)]:
        add(task, days)
    recent = [add(ADVANCE, 1, "failed"), add(ADVANCE, 0), add(TRAIN, 29)]
    others = [add(COMPARE, 400), add(COMPARE, 400), add(ADVANCE, 400), add(TRAIN, 400, "failed")]
    prune_jobs()
    assert set(Job.objects.values_list("pk", flat=True)) == {*imports, *recent, *others}


def test_corpora_in_which_nothing_moves_cost_the_scheduler_little(db, tick):
    Corpus.objects.bulk_create(Corpus(name=f"c{at}") for at in range(scheduler.ROUND))
    for _ in range(scheduler.AWAKE + 2):
        tick()
    with CaptureQueriesContext(connection) as queries:
        tick()
    assert len(queries) < scheduler.ROUND


def test_the_scheduler_sees_at_once_a_change_to_a_corpus_that_was_at_rest(desk, tick):
    desk.load(overnight())
    for _ in range(scheduler.AWAKE + 2):
        tick()
    Corpus.objects.update(stop_words="dockers")
    tick()
    assert ADVANCE.jobs(desk.corpus.pk).filter(state="waiting").exists()


def test_an_empty_corpus_gets_no_jobs_from_the_scheduler(desk, tick):
    desk.advance()
    tick()
    assert not Job.objects.filter(state="waiting").exists()
