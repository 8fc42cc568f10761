"""Signs of life from workers and schedulers.

They are kept where the messages are, in Redis or in the data folder, so that a worker that has
lost its broker is not counted, and an idle portal writes nothing to its database.
"""

import os
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.conf import settings

SCHEDULER = "scheduler"  # a worker's role is its queue
INTERVAL, SILENT, FORGOTTEN = 5, 30, 86_400  # seconds
PATIENCE = 2  # seconds for Redis to answer
KEY = "galpi:pulse"
FOLDER = settings.DATA_FOLDER / "pulse"


@dataclass(frozen=True)
class Sign:
    role: str
    machine: str
    seen: datetime

    @property
    def is_fresh(self) -> bool:
        return time.time() - self.seen.timestamp() < SILENT


class _InFolder:
    """As the times of empty files, which a full disk still takes."""

    errors = OSError

    def note(self, name: str) -> None:
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / name).touch()

    def times(self) -> dict[str, float]:
        return {file.name: file.stat().st_mtime for file in FOLDER.glob("* * *")}

    def forget(self, name: str) -> None:
        (FOLDER / name).unlink(missing_ok=True)


class _InRedis:
    def __init__(self) -> None:
        import redis

        self.errors = redis.RedisError
        self._client: Any = redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=PATIENCE, decode_responses=True
        )

    def note(self, name: str) -> None:
        self._client.zadd(KEY, {name: time.time()})

    def times(self) -> dict[str, float]:
        return dict(self._client.zrange(KEY, 0, -1, withscores=True))

    def forget(self, name: str) -> None:
        self._client.zrem(KEY, name)


@cache
def _store() -> _InFolder | _InRedis:
    return _InRedis() if settings.REDIS_URL else _InFolder()


def beat(role: str) -> None:
    store = _store()
    with suppress(store.errors):
        store.note(f"{role} {os.getpid()} {socket.gethostname()}")
        for name, seen in store.times().items():
            if seen < time.time() - FORGOTTEN:
                store.forget(name)


def signs() -> list[Sign] | None:
    """The last of each process, or None if the broker is down."""
    store = _store()
    try:
        named = [(name.split(" ", 2), seen) for name, seen in store.times().items()]
    except store.errors:
        return None
    return [Sign(role, host, datetime.fromtimestamp(seen, UTC)) for (role, _, host), seen in named]
