"""Opening a corpus's search index on this machine, and waiting until it is fresh enough.

Beside a web server an indexer writes it, so that no request does. Anywhere else, whoever needs it
brings it up to date.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Cursor
from catalog.rows import CHUNK
from catalog.search import writing
from catalog.search.shelf import Bookmark, Shelf
from engine.search.reader import Reader

PATIENCE = 15  # seconds that a request waits for the indexer
HURRY = 2  # and a page, which then shows the last commit
POLL = 0.02

_is_hurried = ContextVar("is_hurried", default=False)
_opened = ContextVar[list[Reader] | None]("opened", default=None)


class NotReady(Exception):
    pass


@contextmanager
def hurried() -> Iterator[None]:
    """For a person, a list that is a moment old is better than a wait."""
    token = _is_hurried.set(True)
    try:
        yield
    finally:
        _is_hurried.reset(token)


@contextmanager
def releasing() -> Iterator[None]:
    """Unmap the files that a request has read. Caught in cycles, its readers would pile up."""
    token = _opened.set(readers := list[Reader]())
    try:
        yield
    finally:
        _opened.reset(token)
        for reader in readers:
            del reader.searcher


class Index:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.shelf = corpus, Shelf(corpus)
        self.folder = self.shelf.folder

    def reader(self, wait: bool = False) -> Reader:
        """The index as of now. With `wait`, also when hurried."""
        wanted, start = changelog.latest(self.corpus), time.monotonic()
        is_hurried = settings.HAS_INDEXER and _is_hurried.get() and not wait
        while True:
            at, waited = self.shelf.bookmark(), time.monotonic() - start
            is_whole = at is not None and at.built is None
            is_fresh = at is not None and self._has(at, wanted)
            will_do = is_fresh or (is_hurried and (waited > HURRY or self._is_importing()))
            if is_whole and will_do and (index := self.shelf.open()):
                reader, opened = Reader(index), _opened.get()
                if opened is not None:
                    opened.append(reader)
                return reader
            if not settings.HAS_INDEXER:
                writing.step(self.corpus)
            elif waited > PATIENCE or (at and not is_whole):  # which takes several commits
                raise NotReady(_("The search index is being built."))
            else:
                time.sleep(POLL)

    def _has(self, at: Bookmark, change: int) -> bool:
        """One that is ahead of the log belongs to the database from before a restore."""
        return at.change == change or change < at.change <= changelog.latest(self.corpus)

    def _is_importing(self) -> bool:
        cursor = Cursor.objects.filter(corpus=self.corpus).first()
        return bool(cursor and cursor.backlog > CHUNK)

    def remove(self) -> None:
        with self.shelf.lock():
            self.shelf.clear()
