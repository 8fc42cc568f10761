"""A corpus's search index on this machine: a cache that follows the change log.

Beside a web server an indexer writes it, so that no request does. Anywhere else, whoever needs it
brings it up to date.
"""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import tantivy
from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Cursor
from catalog.rows import CHUNK, chunked
from catalog.search.records import records
from catalog.search.shelf import Bookmark, Shelf
from catalog.taxonomy.tree import Tree
from engine.search.index import FORMAT, MEMORY, having
from engine.search.reader import Reader

STEP = 20_000  # documents in one commit, after which other corpora get their turn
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


def sweep() -> None:
    """Delete the indexes of corpora that are gone, as when another machine has deleted one."""
    folders = list((settings.DATA_FOLDER / "search").glob("*[0-9]"))  # first, as corpora come too
    known = tuple(map(str, Corpus.objects.values_list("uuid", flat=True)))
    for folder in folders:
        if not folder.name.startswith(known):
            shutil.rmtree(folder, ignore_errors=True)


class Index:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.folder = settings.DATA_FOLDER / "search" / f"{corpus.uuid}-{FORMAT}"
        self.shelf = Shelf(self.folder)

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
                self.step()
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

    def catch_up(self) -> None:
        while self.step():
            pass

    def step(self) -> bool:
        """Make one commit, if there is anything to write."""
        with self._lock():
            at, latest = self.shelf.bookmark(), changelog.latest(self.corpus)
            index = self.shelf.open() if at else None
            if index and at == Bookmark(latest):
                return False
            if not (at and index and changelog.reaches(self.corpus, at.change)):
                index, at = self.shelf.renew(), Bookmark(latest, built=0)
                sweep()
            ids, at = self._next(at)
            self._write(index, ids, at)
        return True

    def _next(self, at: Bookmark) -> tuple[list[int], Bookmark]:
        if at.built is None:
            ids, change = changelog.since(self.corpus, at.change, STEP)
            return ids, Bookmark(change)
        later = self.corpus.documents.filter(pk__gt=at.built).order_by("pk")
        ids = list(later.values_list("pk", flat=True)[:STEP])
        return ids, at._replace(built=ids[-1] if len(ids) == STEP else None)

    def _write(self, index: tantivy.Index, ids: list[int], at: Bookmark) -> None:
        from engine.search.documents import document_of

        tree, writer = Tree(self.corpus), index.writer(MEMORY, 1)
        try:
            for chunk in chunked(ids):
                writer.delete_documents_by_query(having("id", *chunk))
                for record in records(tree, chunk):
                    writer.add_document(document_of(record))
            writer.commit()
            self.shelf.mark(at)  # readers need not wait for the merges
        finally:
            writer.wait_merging_threads()
        self.shelf.mark(at)

    def remove(self) -> None:
        with self._lock():
            self.shelf.clear()

    def _lock(self) -> FileLock:
        return FileLock(f"{self.folder}.lock")
