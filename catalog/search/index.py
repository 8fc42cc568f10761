"""A corpus's search index on this machine: a cache that follows the change log."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

import tantivy
from django.conf import settings
from filelock import FileLock, Timeout

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.corpus.order import SECONDS_A_DAY
from catalog.rows import among, chunked
from catalog.search.mentions import further_events
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.search.index import FORMAT, MEMORY, SCHEMA, Reader, Record, having
from engine.text.tokens import Tokens

PATIENCE = 0.5  # seconds that a reader waits for a writer before it takes the last commit
TIES = 1 << 24  # documents of one second keep their sequence in lists, up to this many


def local_day(published: datetime | None, corpus: Corpus) -> date | None:
    return published.astimezone(corpus.zone).date() if published else None


def _records(tree: Tree, ids: list[int]) -> Iterator[Record]:
    corpus, standing = tree.corpus, standings(tree, ids)
    further = further_events(ids)
    found = Document.objects.filter(pk__in=among(ids)).exclude(analysis=None).order_by("pk")
    for (
        pk,
        original,
        published,
        day,
        sequence,
        source,
        event,
        topic,
        novelty,
        *tokens,
    ) in found.values_list(
        *("pk", "duplicate_of", "published", "day", "sequence", "source"),
        *("report__event", "report__event__topic", "report__novelty"),
        *("analysis__language", "analysis__words", "analysis__terms"),
    ):
        recency = round(day * SECONDS_A_DAY) * TIES + (sequence or 0) % TIES
        categories = tree.with_ancestors(standing[pk].categories)
        when, is_first = local_day(published, corpus), (novelty or 0) >= 0.5
        yield Record(
            pk,
            Tokens(*tokens),
            original,
            when,
            recency,
            source,
            categories,
            event,
            topic,
            is_first,
            further.get(pk, ()),
        )


class Index:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.folder: Path = settings.DATA_FOLDER / "search" / f"{corpus.uuid}-{FORMAT}"
        self.folder.parent.mkdir(exist_ok=True)
        self._lock = FileLock(f"{self.folder}.lock")

    def reader(self, wait: bool = False) -> Reader:
        """The index as of now; unless told to wait, as of its last commit while others write."""
        if self._bookmark().get("change") != changelog.latest(self.corpus):
            with suppress(Timeout):
                self.catch_up(-1 if wait else PATIENCE)
        return Reader(self._open() or self.catch_up())

    def catch_up(self, timeout: float = -1) -> tantivy.Index:
        with self._lock.acquire(timeout):
            latest, applied, index = (
                changelog.latest(self.corpus),
                self._bookmark().get("change"),
                self._open(),
            )
            if not index or applied is None or applied > latest:  # ahead: the database was restored
                self._clear()
                self.folder.mkdir()
                index = tantivy.Index(SCHEMA, str(self.folder))
                ids = set(self.corpus.documents.values_list("pk", flat=True))
            else:
                changes = self.corpus.changes.filter(number__gt=applied, number__lte=latest)
                ids = {pk for one in changes.values_list("documents", flat=True) for pk in one}
            if ids:
                self._write(index, sorted(ids))
            draft = self.folder / "draft.json"
            draft.write_text(json.dumps({"change": latest, "segments": self._segments()}))
            draft.replace(self.folder / "bookmark.json")
        index.reload()
        return index

    def remove(self) -> None:
        with self._lock:
            self._clear()

    def _clear(self) -> None:
        """Indexes in earlier formats go too."""
        for folder in self.folder.parent.glob(f"{self.corpus.uuid}-*[0-9]"):
            shutil.rmtree(folder, ignore_errors=True)

    def _write(self, index: tantivy.Index, ids: list[int]) -> None:
        from engine.search.documents import document_of

        tree = Tree(self.corpus)
        with index.writer(MEMORY, 1) as writer:  # commits, and waits for merges
            for chunk in chunked(ids):
                writer.delete_documents_by_query(having("id", *chunk))
                for record in _records(tree, chunk):
                    writer.add_document(document_of(record))

    def _open(self) -> tantivy.Index | None:
        """None if it is missing or damaged. Tantivy can abort the process on a damaged segment."""
        written, present = self._bookmark().get("segments", {}), self._segments()
        if any(written.get(name, stamp) != stamp for name, stamp in present.items()):
            return None
        try:
            return tantivy.Index.open(str(self.folder))
        except ValueError:
            return None

    def _segments(self) -> dict[str, list[int]]:
        """The size and time of each segment file. Tantivy never changes one that it has written."""
        stamps = {}
        with suppress(FileNotFoundError):  # a writer is removing files
            for file in os.scandir(self.folder):
                if not file.name.endswith((".json", ".lock")):
                    stamps[file.name] = [file.stat().st_size, file.stat().st_mtime_ns]
        return stamps

    def _bookmark(self) -> dict[str, Any]:
        """The number of the last change applied, and the segments as they were then."""
        try:
            return json.loads((self.folder / "bookmark.json").read_text())
        except (OSError, ValueError):
            return {}
