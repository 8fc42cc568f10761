import pytest
from django.db import connection

from tests.caller import without_workers


@pytest.fixture(autouse=True)
def no_workers():
    with without_workers():
        yield


@pytest.fixture
def galpi(galpi, db):
    return galpi.skip_migrating(connection)
