"""Korean through one worker and through two, each on one core, over PostgreSQL and Redis."""

import os
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import psycopg

from tests.benchmarks.measuring import Comparison, read_set
from tests.machines import Machines

TIMES = 10  # that the set is sent
A_DAY = 50  # articles, so that each comes again too late to be a copy
POLL = 0.1  # seconds
RECEIVE = """
from portal.pipeline import start_import
start_import(Corpus.objects.create(name="main"), "rows.jsonl", open("rows.jsonl", "rb"))
"""


def archive(times):
    return [
        row | {"id": at, "published": str(datetime(2020, 1, 1) + timedelta(at / A_DAY))}
        for at, row in enumerate(read_set("streams/articles-ko") * times)
    ]


def seconds(rows, workers):
    """For storing the file, which one worker does, and for the whole pipeline after that."""
    with tempfile.TemporaryDirectory() as folder, Machines(Path(folder)) as machines:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            machines.start(f"worker-{core}", "worker", core)
        machines.start("scheduler", "scheduler")
        machines.wait_for_workers(workers)
        sender = machines.machine("sender")
        sender.file(rows)
        sender.script(RECEIVE)
        with psycopg.connect(machines.postgres.url, autocommit=True) as database:

            def value(query):
                return database.execute(query).fetchone()[0]

            while value("SELECT count(*) FROM jobs_job WHERE finished IS NULL"):
                time.sleep(POLL)
            assert value("SELECT count(*) FROM topics_report") == len(rows)
            jobs = "SELECT started, finished FROM jobs_job ORDER BY id"
            (start, stored), (_, end), *_ = database.execute(jobs)
            return (stored - start).total_seconds(), (end - stored).total_seconds()


def measure(times=TIMES):
    rows = archive(times)
    (_, one), (storing, two) = seconds(rows, 1), seconds(rows, 2)
    note = f"{len(rows):,} from streams/articles-ko, after {storing:.1f} s of storing them"
    return [Comparison("Korean pipeline, two one-core workers", "one", two, one, 1.6, note)]
