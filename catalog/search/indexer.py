"""Keeping search indexes up to date: in a process beside a web server, or beside a command."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from django.db import Error, close_old_connections, connection

from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.search import writing
from catalog.search.shelf import sweep

POLL = 0.05  # seconds between looks at the change log
CHECK = 3  # and between looks at the files, which may have been lost or damaged
PAUSE = 1.5  # between two commits beside a command, as larger ones are cheaper
NICENESS = 5  # pages come first

logger = logging.getLogger(__name__)


def _step(corpus: Corpus) -> bool:
    try:
        return writing.step(corpus)
    except (OSError, ValueError) as error:  # a full disk; the other corpora may yet fit
        logger.error("The search index of %s cannot be written: %s", corpus, error)
        return False


def follow(seen: dict[int, int | None]) -> bool:
    """One step for each corpus whose log has grown. Says whether there was anything to write."""
    latest = dict(Corpus.objects.values_list("pk", changelog.latest_of_each()))
    behind = Corpus.objects.filter(pk__in=[pk for pk in latest if seen.get(pk, -1) != latest[pk]])
    busy = {corpus.pk for corpus in behind if _step(corpus)}
    seen |= {pk: number for pk, number in latest.items() if pk not in busy}
    return bool(busy)


@contextmanager
def alongside(corpus: Corpus) -> Iterator[None]:
    """For a command: the index follows in a thread, on the other core, and is whole at the end."""
    over = threading.Event()

    def keep_up() -> None:
        with suppress(Error):  # the command will hear of it too
            while not over.wait(PAUSE):
                _step(corpus)
        connection.close()

    thread = threading.Thread(target=keep_up, daemon=True)
    if not connection.in_atomic_block:  # or it would see nothing
        thread.start()
    try:
        yield
    finally:
        over.set()
    writing.catch_up(corpus)
    if thread.is_alive():
        thread.join()


def run() -> NoReturn:
    os.nice(NICENESS)
    while True:
        seen, until = dict[int, int | None](), time.monotonic() + CHECK
        close_old_connections()
        try:
            sweep()
            while time.monotonic() < until:
                if not follow(seen):
                    time.sleep(POLL)
        except Error as error:
            logger.error("The database cannot be reached: %s", error)
            time.sleep(CHECK)
