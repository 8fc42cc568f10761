"""An index's folder: its files, how far they have come, and whether they can be trusted."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tantivy
from django.conf import settings
from filelock import FileLock

from catalog.corpus.models import Corpus
from engine.search.index import FORMAT, SCHEMA


class Bookmark(NamedTuple):
    change: int  # the last entry of the change log that the index has
    built: int | None = None  # while it is being built, the last document that it has


def sweep() -> None:
    """Delete the indexes of corpora that are gone, as when another machine has deleted one."""
    folders = list((settings.DATA_FOLDER / "search").glob("*[0-9]"))  # first, as corpora come too
    known = tuple(map(str, Corpus.objects.values_list("uuid", flat=True)))
    for folder in folders:
        if not folder.name.startswith(known):
            shutil.rmtree(folder, ignore_errors=True)


class Shelf:
    def __init__(self, corpus: Corpus) -> None:
        self.folder: Path = settings.DATA_FOLDER / "search" / f"{corpus.uuid}-{FORMAT}"

    def lock(self) -> FileLock:
        """One process at a time changes the folder."""
        return FileLock(f"{self.folder}.lock")

    def bookmark(self) -> Bookmark | None:
        """None if the index is missing or damaged. Tantivy can abort on a damaged segment."""
        try:
            kept = self._kept()
            named, present = self._named(), self._stamps()
            if any(present.get(name) != kept["files"][name] for name in named & {*kept["files"]}):
                # A merge that has just ended removes files too.
                return None if named == self._named() else self.bookmark()
            return Bookmark(*kept["at"])
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def mark(self, bookmark: Bookmark) -> None:
        """A file keeps its first stamp, so that damage since then still shows."""
        named, stamps = self._named(), self._stamps()
        with suppress(FileNotFoundError):
            stamps |= self._kept()["files"]
        files = {name: stamp for name, stamp in stamps.items() if name in named}
        draft = self.folder / "draft.json"
        draft.write_text(json.dumps({"at": bookmark, "files": files}))
        draft.replace(self.folder / "bookmark.json")

    def open(self) -> tantivy.Index | None:
        try:
            return tantivy.Index.open(str(self.folder))
        except ValueError:
            return None

    def renew(self) -> tantivy.Index:
        self.clear()
        self.folder.mkdir(parents=True, exist_ok=True)  # an open reader may have put its lock back
        return tantivy.Index(SCHEMA, str(self.folder))

    def clear(self) -> None:
        """Indexes in earlier formats go too."""
        for folder in self.folder.parent.glob(f"{self.folder.name.rpartition('-')[0]}-*[0-9]"):
            shutil.rmtree(folder, ignore_errors=True)

    def _kept(self) -> dict[str, Any]:
        return json.loads((self.folder / "bookmark.json").read_text())

    def _named(self) -> set[str]:
        """The files of the last commit. Those never change, while a merge's are still growing."""
        names = set()
        for segment in json.loads((self.folder / "meta.json").read_text())["segments"]:
            parts = ["idx", "pos", "term", "store", "fast", "fieldnorm"]
            parts += [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
            names |= {f"{segment['segment_id'].replace('-', '')}.{part}" for part in parts}
        return names

    def _stamps(self) -> dict[str, Any]:
        stamps = {}
        for file in os.scandir(self.folder):
            with suppress(FileNotFoundError):  # a writer is removing it
                stamps[file.name] = [file.stat().st_size, file.stat().st_mtime_ns]
        return stamps
