"""Polling many feeds at once. Threads wait for the network, and the caller's own stores."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

from django.db import OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from catalog.feeds import fetching, hosts, recording
from catalog.feeds.fetching import Answer, Trouble
from catalog.feeds.models import Feed
from catalog.feeds.recording import Harvest

AT_A_TIME = 128  # feeds of one corpus; a waiting thread costs little
LOOK = 0.5  # seconds that a step waits at most

logger = logging.getLogger(__name__)


class Poller:
    """`add` feeds and `step` while it `is_busy`. `then` is called when documents have arrived."""

    def __init__(self, then: Callable[[], object]) -> None:
        self.added = Counter[int]()  # documents, by feed
        self._then = then
        self._waiting: dict[int, Feed] = {}
        self._under_way: dict[Future[Any], Feed] = {}
        self._pool = ThreadPoolExecutor(AT_A_TIME)

    def __enter__(self) -> "Poller":
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False)  # feeds that were not recorded are still due

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._under_way)

    def add(self, feeds: Iterable[Feed]) -> None:
        """They replace those that wait."""
        started = {feed.pk for feed in self._under_way.values()}
        ordered = sorted(feeds, key=lambda feed: (feed.failures > 0, feed.due))
        self._waiting = {feed.pk: feed for feed in ordered if feed.pk not in started}

    def step(self) -> None:
        self._start()
        # With nothing under way, other corpora hold the hosts; an empty list would not wait.
        for done in wait(self._under_way or [Future()], LOOK, FIRST_COMPLETED).done:
            feed = self._under_way.pop(done)
            with translation.override(feed.editors_language):
                self._take(feed, done)

    def _take(self, feed: Feed, done: Future[Answer | Harvest]) -> None:
        try:
            self._go_on(feed, done.result())
        except Trouble as trouble:
            recording.failure(feed, trouble)
        except OperationalError:
            raise
        except Exception:  # as the job's error, one feed would stop all the others
            logger.exception("Polling feed %s failed", feed.pk)
            cause = _("Polling failed; the administrator finds the cause in the log.")
            recording.failure(feed, Trouble(cause))

    def _start(self) -> None:
        """Failing feeds get half of the places at most, so those that stall leave room."""
        for feed in list(self._waiting.values()):
            share = 2 if feed.failures else 1
            if len(self._under_way) >= AT_A_TIME // share:
                return
            if hosts.take(feed.host, most=hosts.AT_A_TIME // share):
                self._under_way[self._pool.submit(_fetch, feed)] = self._waiting.pop(feed.pk)

    def _go_on(self, feed: Feed, result: Answer | Harvest) -> None:
        if isinstance(result, Answer):
            result = recording.sift(feed, result)
            if feed.full_text and result.new_pages:
                self._under_way[self._pool.submit(_with_articles, feed, result)] = feed
                return
        self.added[feed.pk] += recording.success(feed, result, self._then)


def _fetch(feed: Feed) -> Answer:
    try:
        with translation.override(feed.editors_language):
            return fetching.fetch(feed)
    finally:
        hosts.release(feed.host)


def _with_articles(feed: Feed, harvest: Harvest) -> Harvest:
    with translation.override(feed.editors_language):
        harvest.articles = fetching.fetch_articles(harvest.new_pages)
    return harvest
