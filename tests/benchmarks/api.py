"""Batch add through the API beside the import command's job, each with the whole pipeline."""

import json
from unittest.mock import patch

from django.test import override_settings

from catalog.corpus.models import Role
from catalog.rows import chunked
from tests.benchmarks.measuring import Comparison, read_set
from tests.benchmarks.pipeline import best, import_seconds, ready_desk, seconds
from tests.caller import Caller

BATCH = 500  # documents in one request


def api_seconds(rows, query):
    desk = ready_desk(rows, query)
    call = Caller(desk.member(Role.EDITOR), f"/api/corpora/{desk.corpus.name}/")
    bodies = [
        json.dumps({"documents": batch}, ensure_ascii=False).encode()
        for batch in chunked(rows, BATCH)
    ]

    def send():
        for body in bodies:
            call("POST", "documents", body)
            desk.advance()  # as a worker does that keeps up

    with (
        patch("portal.celery.run_job.apply_async"),
        override_settings(ALLOWED_HOSTS=["testserver"]),
    ):
        taken = seconds(send)
    assert desk.corpus.documents.filter(report__isnull=False).count() == len(rows)
    assert desk.corpus.profiles.get().matches.exists()
    return taken


def measure():
    rows, query = read_set("streams/reuters-1987"), "oil OR cocoa"
    return [
        Comparison(
            "Batch add through the API",
            "galpi import",
            *best(lambda: api_seconds(rows, query), lambda: import_seconds(rows, query)),
            0.5,
            f"streams/reuters-1987, {len(rows):,} documents, {BATCH} to a request",
        )
    ]
