"""One day's work on a running portal, which a test may disturb, and all that it leaves behind."""

import json
import os
import random
import re
import sqlite3
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import psycopg
import requests

from tests.installation import wait_for
from tests.news import FINANCE, SPORT, labelled
from tests.servers import web_server

SEED = int(os.environ.get("GALPI_TEST_SEED", 0))  # other values disturb at other points
JOBS = {"import": "%.run_import", "pipeline": "%.advance", "training": "%.run_training"}
ARCHIVE = 6500  # documents: several batches, and too many to count as a small import
NEWS = 800  # so few that all are under a week old, and alert, however long the tests take
COMETS = set(range(7, ARCHIVE + NEWS, 500))  # the documents that have that word
YESTERDAY = datetime.now(UTC) - timedelta(days=1)

SET_UP = """
from portal.profiles import editing
Corpus.objects.update(is_public=True)
corpus = Corpus.objects.get()
corpus.jobs.all().delete()
Category.add_root(corpus=corpus, name="Sport")
for name, query in [("Money", "dividend inflation"), ("Games", "category:Sport penalty")]:
    user = User.objects.create(username=name, is_superuser=True)
    editing.save(profile := Profile(corpus=corpus, user=user, name=name, query=query))
    profile.channels.create(user=user, kind="webhook", site="http://portal.test", url=%r)
"""
UPLOAD = """
from portal.pipeline import start_import
start_import(Corpus.objects.get(), "rows.jsonl", open("rows.jsonl", "rb"))
"""


def stories(first, count, end, is_labelled=False):
    """Three reports of each invented event, ten minutes apart. One in fifty is a reprint."""
    rows = []
    for at in range(first, first + count):
        event, report = random.Random(at // 3), random.Random(at - (at % 50 == 1))
        names = ["".join(event.choices("bdfgklmnprtvaeiou", k=7)) for _ in range(8)]
        subject, path = event.choice([(FINANCE, "Economy/Finance"), (SPORT, "Sport")])
        words = report.choices(subject.split(), k=10) + report.choices(names, k=20)
        words += ["comet"] * (at in COMETS)
        published = end - timedelta(minutes=10 * (first + count - at))
        row = {"id": f"n{at}", "title": f"No{at}", "text": " ".join(words)}
        categories = [path] if is_labelled and at % 10 == 0 else []
        rows.append(row | {"published": str(published), "categories": categories})
    return rows


class Newsroom:
    """It imports an archive, has a model trained, and imports news that its readers hear of."""

    def __init__(self, galpi):
        self.galpi, self.durations, self._running = galpi, {}, ExitStack()
        self._random, self._ringing, self._held_call = random.Random(SEED), [], None

    def __enter__(self):
        self.receiver = self._running.enter_context(web_server())
        self.receiver.routes["/"] = self._receive
        self.galpi.environment["GALPI_ALLOWED_NETWORKS"] = "127.0.0.1/32"
        self.galpi.run("corpus", "main", "--kind", "stream")
        self.galpi.script(SET_UP % f"{self.receiver.url}/")
        return self

    def __exit__(self, *error):
        self._running.close()

    def serve(self, *options):
        self.server = self._running.enter_context(self.galpi.serving(*options))
        return self.server

    def sql(self, statement, *values):
        if url := self.galpi.environment["DATABASE_URL"]:
            database, statement = psycopg.connect(url), statement.replace("?", "%s")
        else:
            database = sqlite3.connect(self.galpi.folder / "data/galpi.sqlite3", timeout=60)
        with closing(database), database:
            cursor = database.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def work(self, disturb=lambda phase: None, durations=None):
        """`disturb` is called once in each phase, at a random share of its usual duration."""

        def during(phase):
            started = "SELECT 1 FROM jobs_job WHERE function LIKE ? AND state != 'waiting'"
            wait_for(lambda: self.sql(started, JOBS[phase]), phase)
            began = time.monotonic()
            time.sleep(self._random.uniform(0, 0.8) * (durations or {}).get(phase, 0))
            disturb(phase)
            wait_for(lambda: not self.active(JOBS[phase]), f"the end of {phase}")
            self.durations[phase] = time.monotonic() - began

        wait_for(lambda: self.health().json()["status"] == "ok", "the workers")
        self.upload(labelled() + stories(0, ARCHIVE, YESTERDAY - timedelta(days=30), True))
        during("import")
        during("pipeline")
        self.sql("UPDATE corpus_change SET created = '2020-01-01 00:00:00'")  # all is quiet
        during("training")
        wait_for(lambda: not self.active(), "the refiling")

        self._held_call = self._random.randint(1, 3)
        self.upload(stories(ARCHIVE, NEWS, YESTERDAY))
        wait_for(lambda: self._ringing, "an alert")
        disturb("alerting")
        self.release()
        wait_for(self._has_sent_all, "the alerts")

    def release(self):
        """Answer the call that is kept waiting."""
        self._ringing.clear()

    def upload(self, rows):
        self.galpi.file(rows)
        self.galpi.script(UPLOAD)

    def active(self, function="%"):
        """The queues of the jobs that wait or run."""
        statement = "SELECT queue, state, error FROM jobs_job WHERE function LIKE ?"
        jobs = self.sql(f"{statement} AND state != 'done'", function)
        assert all(state != "failed" for _, state, _ in jobs), jobs
        return [queue for queue, *_ in jobs]

    def _receive(self, request):
        """One call is kept waiting for its answer, so that a fault can fall within it."""
        if self.receiver.requests.index(request) + 1 == self._held_call:
            self._ringing.append(request)
            wait_for(lambda: not self._ringing, "the fault")
        request.answer()

    def _has_sent_all(self):
        """A call that was cut short is held back for half a minute, which we skip."""
        self.sql(
            "UPDATE alerts_message SET due = created"
            " WHERE NOT EXISTS (SELECT 1 FROM jobs_job WHERE state = 'running')"
        )
        unsent = "SELECT 1 FROM alerts_message UNION SELECT 1 FROM alerts_alert WHERE is_waiting"
        return not self.sql(unsent) and not self.active()

    def health(self):
        return requests.get(f"{self.server.url}/healthz")

    def search(self):
        page = requests.get(f"{self.server.url}/c/main/search/", {"q": "comet"})
        assert page.status_code == 200 or "is being built" in page.text, page.text
        return set(map(int, re.findall(r"No(\d+)", page.text)))

    def outcome(self):
        """An event is known by its first document, since a rollback may use up ids."""
        wait_for(lambda: self.search() == COMETS, "search to find all")
        export, firsts = self.galpi.run("export"), {}
        for row in export:
            for level in ("event", "topic"):
                row[level] = firsts.setdefault((level, row[level]), row["id"])
        # A call that may not have arrived is repeated under the same id.
        calls = {call.headers["webhook-id"]: call.body for call in self.receiver.requests}
        sent = [json.loads(body)["data"] for body in calls.values()]
        return {
            "export": export,
            "models": self.sql("SELECT version, examples, f1 FROM filing_model"),
            "matches": sorted(
                self.sql(
                    "SELECT profile_id, key FROM profiles_match"
                    " JOIN corpus_document ON corpus_document.id = document_id"
                )
            ),
            "alerts": sorted(
                (one["profile"]["name"], alert["document"])
                for one in sent
                for alert in one["alerts"]
            ),
        }
