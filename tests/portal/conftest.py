import pytest
from django.db import connection


@pytest.fixture
def galpi(galpi, db):
    return galpi.skip_migrating(connection)
