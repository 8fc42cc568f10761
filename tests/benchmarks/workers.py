"""Korean through one worker and through two, each on one core, over PostgreSQL and Redis."""

import os
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import psycopg

from tests.benchmarks.measuring import Comparison, read_set
from tests.machines import Machines
from tests.news import json_lines

YEARS = 10  # the set is sent once for each, so that no article is a copy of itself
POLL = 0.1  # seconds
RECEIVE = """
from portal.pipeline import start_import
start_import(Corpus.objects.create(name="main"), "rows.jsonl", open("rows.jsonl", "rb"))
"""


def archive(years):
    return [
        row
        | {"id": f"{year}-{row['id']}"}
        | {"published": str(datetime.fromisoformat(row["published"]) - timedelta(365 * year))}
        for year in range(years)
        for row in read_set("streams/articles-ko")
    ]


def seconds(rows, workers):
    """From the start of the import's job to the end of the pipeline's."""
    with tempfile.TemporaryDirectory() as folder, Machines(Path(folder)) as machines:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            machines.start(f"worker-{core}", "worker", core)
        machines.start("scheduler", "scheduler")
        machines.wait_for_workers(workers)
        sender = machines.machine("sender")
        (sender.folder / "rows.jsonl").write_bytes(json_lines(rows))
        sender.run("shell", "-v0", "-c", RECEIVE)
        with psycopg.connect(machines.postgres.url, autocommit=True) as database:

            def value(query):
                return database.execute(query).fetchone()[0]

            while value("SELECT count(*) FROM jobs_job WHERE finished IS NULL"):
                time.sleep(POLL)
            assert value("SELECT count(*) FROM topics_report") == len(rows)
            first = "min(started) FILTER (WHERE subject != '')"
            return value(f"SELECT max(finished) - {first} FROM jobs_job").total_seconds()


def measure(years=YEARS):
    rows = archive(years)
    note = f"streams/articles-ko {years} times over, {len(rows):,} documents"
    one, two = seconds(rows, 1), seconds(rows, 2)
    return [Comparison("Korean import, two one-core workers", "one", two, one, 1.6, note)]
