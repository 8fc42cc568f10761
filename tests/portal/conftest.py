import pytest
from django.db import connection

from tests.caller import without_workers
from tests.forked import Forked


@pytest.fixture(autouse=True)
def no_workers():
    with without_workers():
        yield


@pytest.fixture
def galpi(tmp_path, db):
    with Forked(tmp_path) as installation:
        yield installation.skip_migrating(connection)
