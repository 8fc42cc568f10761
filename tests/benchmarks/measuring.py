"""What every benchmark shares."""

import time
from dataclasses import dataclass

from tests.shared import read_set

__all__ = ["Comparison", "best_seconds", "read_set"]


@dataclass(frozen=True)
class Comparison:
    """Galpi's time and a peer's for the same work; `target` is the least ratio of their rates."""

    name: str
    peer: str
    seconds: float
    peer_seconds: float
    target: float
    note: str = ""

    @property
    def ratio(self):
        return self.peer_seconds / self.seconds


def best_seconds(*works, rounds=3):
    """The best time of each function. They take turns, so that a slow spell hits them all."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]
