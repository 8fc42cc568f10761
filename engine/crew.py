"""Work spread over threads, with its progress reported on the calling one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # in training each holds a dense block of weights, so this bounds memory


def unwatched(share: float) -> None:
    """Progress that nobody follows."""


@dataclass(frozen=True)
class Crew:
    progress: Callable[[float], None] = unwatched  # gets 0 to 1, and may raise to cancel
    threads: int = min(os.cpu_count() or 1, MOST_THREADS)

    def during(self, start: float, end: float) -> "Crew":
        """The same crew for the part of the work that runs from `start` to `end`."""
        return replace(self, progress=lambda share: self.progress(start + share * (end - start)))

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        pool = ThreadPoolExecutor(self.threads)
        results = []
        try:
            for result in pool.map(work, items):
                results.append(result)
                self.progress(len(results) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return results
