import pytest

from tests.installation import Installation
from tests.services import Postgres, Redis
from tests.system.newsroom import Newsroom


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    with Newsroom(Installation(tmp_path_factory.mktemp("calm"), embedded=True)) as room:
        room.serve()
        room.work()
        outcome = room.outcome()
    assert all(outcome.values()) and len(outcome["models"]) == 1
    return outcome, room.durations


@pytest.fixture
def room(tmp_path):
    with Newsroom(Installation(tmp_path, embedded=True)) as room:
        yield room


@pytest.fixture
def on_servers(tmp_path):
    """A newsroom with its `postgres` and its `redis`."""
    galpi = Installation(tmp_path, embedded=True)
    with Postgres() as postgres, Redis() as redis:
        galpi.environment |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        with Newsroom(galpi) as room:
            room.postgres, room.redis = postgres, redis
            yield room


@pytest.fixture
def survives(undisturbed):
    def check(room, disturb):
        expected, durations = undisturbed
        room.work(disturb, durations)
        for name, found in room.outcome().items():
            assert found == expected[name], name

    return check
