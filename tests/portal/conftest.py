import json

import pytest
from django.core.management import call_command
from django.db import connection

from tests.caller import without_workers
from tests.forked import Forked
from tests.news import json_lines


@pytest.fixture(autouse=True)
def no_workers():
    with without_workers():
        yield


@pytest.fixture
def galpi(tmp_path, db):
    with Forked(tmp_path) as installation:
        yield installation.skip_migrating(connection)


@pytest.fixture
def run(db, tmp_path, capsysbinary):
    """What a command prints for a file of these rows."""

    def run(verb, rows, *options):
        (tmp_path / "in.jsonl").write_bytes(rows if isinstance(rows, bytes) else json_lines(rows))
        call_command(*verb.split(), str(tmp_path / "in.jsonl"), *map(str, options))
        return list(map(json.loads, capsysbinary.readouterr().out.splitlines()))

    return run
