import pytest


@pytest.fixture
def desk(db):
    from tests.desk import Desk

    return Desk()


@pytest.fixture
def galpi(tmp_path):
    from tests.installation import Installation

    with Installation(tmp_path) as installation:
        yield installation
