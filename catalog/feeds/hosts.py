"""The limit on requests to one server, which all of a process's corpora share."""

import threading
from collections import Counter

AT_A_TIME = 4  # browsers allow themselves six

_under_way, _freed = Counter[str](), threading.Condition()


def take(host: str, patience: float = 0, most: int = AT_A_TIME) -> bool:
    """Whether a place came free within `patience` seconds. If so, `release` must follow."""
    with _freed:
        if not _freed.wait_for(lambda: _under_way[host] < most, patience):
            return False
        _under_way[host] += 1
        return True


def release(host: str) -> None:
    with _freed:
        _under_way[host] -= 1
        if not _under_way[host]:
            del _under_way[host]
        _freed.notify_all()
