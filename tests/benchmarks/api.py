"""Batch add through the API beside the import command's job, each with the whole pipeline."""

import json
from functools import partial

from django.test import override_settings

from catalog.corpus.models import Role
from catalog.rows import chunked
from tests.benchmarks.measuring import Comparison, read_set
from tests.benchmarks.pipeline import best, import_seconds, ready_desk, seconds
from tests.caller import Caller, without_workers

BATCHES = (2000, 500)  # documents in a request, each of which costs a pass of the pipeline


def api_seconds(rows, query, size):
    desk = ready_desk(rows, query)
    call = Caller(desk.member(Role.EDITOR), f"/api/corpora/{desk.corpus.name}/")
    bodies = [
        json.dumps({"documents": batch}, ensure_ascii=False).encode()
        for batch in chunked(rows, size)
    ]

    def send():
        for body in bodies:
            call("POST", "documents", body)
            desk.advance()  # as a worker does that keeps up

    with (
        without_workers(),
        override_settings(ALLOWED_HOSTS=["testserver"]),
    ):
        taken = seconds(send)
    assert desk.corpus.documents.filter(report__isnull=False).count() == len(rows)
    assert desk.corpus.profiles.get().matches.exists()
    return taken


def measure():
    rows, query = read_set("streams/reuters-1987"), "oil OR cocoa"
    command, *taken = best(
        partial(import_seconds, rows, query),
        *(partial(api_seconds, rows, query, size) for size in BATCHES),
    )
    note = f"streams/reuters-1987, {len(rows):,} documents"
    return [
        Comparison(f"API, {size:,} to a request", "galpi import", api, command, 0.5, note)
        for size, api in zip(BATCHES, taken, strict=True)
    ]
