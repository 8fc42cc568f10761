"""The documents nearest to a vector, in each language: a cache on this machine, like search's.

Recent vectors are scanned in memory. Older ones move to a graph on disk (HNSW, by usearch), which a
background thread extends.
"""

import shutil
import threading
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout
from usearch.index import Index, MetricKind, search

from catalog import rows
from catalog.corpus.models import Corpus
from catalog.meaning import encoding
from catalog.meaning.models import Embedding, Space
from engine.arrays import Floats
from engine.vectors.meaning import compact

SCANNED = 20_000  # vectors, beyond which they move to the graph
AT_ONCE = 50_000
BREADTH = 128  # candidates that a walk through the graph keeps
HUB = 5  # neighbours that show how crowded a vector's surroundings are
LOOKED_AT = 8  # candidates in each language whose crowding is measured

Found = list[tuple[int, float]]  # documents with their cosines


def _read(space: int, after: int) -> tuple[int, dict[str, tuple[Any, Any]]]:
    """The next rows' last id, and for each language their ids and vectors."""
    found = Embedding.objects.filter(space=space, pk__gt=after).order_by("pk")[:AT_ONCE]
    by_language = defaultdict(list)
    for after, language, vector in found.values_list("pk", "language", "vector"):
        by_language[language].append((after, vector))
    return after, {
        language: (
            np.array([pk for pk, _ in some], np.uint64),
            np.frombuffer(b"".join(v for _, v in some), np.int8).reshape(len(some), -1),
        )
        for language, some in by_language.items()
    }


class Neighbours:
    def __init__(self, space: int, corpus: UUID) -> None:
        self._space, self._lock = space, threading.Lock()
        self.folder: Path = settings.DATA_FOLDER / "search" / f"{corpus}-meaning-{space}"
        self._base, self._last = 0, 0  # the last id in the graphs, and in memory
        self._graphs: dict[str, Index] = {}
        self._recent: dict[str, tuple[Any, Any]] = {}

    def _newest(self) -> int:
        """Each state of the graphs is a folder, named by its last id."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return max(
            (int(one.name) for one in self.folder.iterdir() if one.name.isdigit()), default=0
        )

    def _open(self, base: int, view: bool) -> dict[str, Any]:
        files = (self.folder / str(base)).glob("*.usearch")
        return {file.stem: Index.restore(file, view=view) for file in files}

    def refresh(self) -> None:
        with self._lock:
            if (base := self._newest()) != self._base:
                self._graphs, self._recent = self._open(base, view=True), {}
                self._base = self._last = base
                for graph in self._graphs.values():
                    graph.expansion_search = BREADTH
            while (found := _read(self._space, self._last))[1]:
                self._last, recent = found[0], dict(self._recent)
                for language, new in found[1].items():
                    parts = zip(recent.get(language, (new[0][:0], new[1][:0])), new, strict=True)
                    recent[language] = tuple(map(np.concatenate, parts))  # type: ignore[assignment]
                self._recent = recent
        if sum(len(ids) for ids, _ in self._recent.values()) > SCANNED:
            threading.Thread(target=self._extend_alone, daemon=True).start()

    def _extend_alone(self) -> None:
        with suppress(Timeout):
            self.extend(timeout=0)
        connection.close()

    def extend(self, timeout: float = -1) -> None:
        with FileLock(self.folder / "lock", timeout):
            base = last = self._newest()
            if not Embedding.objects.filter(space=self._space, pk__gt=base)[SCANNED:].exists():
                return
            graphs = self._open(base, view=False)
            while (found := _read(self._space, last))[1]:
                last = found[0]
                for language, (ids, vectors) in found[1].items():
                    if language not in graphs:
                        graphs[language] = Index(ndim=vectors.shape[1], metric="cos", dtype="i8")
                    graphs[language].add(ids, vectors)
            shutil.rmtree(draft := self.folder / "draft", ignore_errors=True)
            draft.mkdir()
            for language, graph in graphs.items():
                graph.save(draft / f"{language}.usearch")
            draft.rename(self.folder / str(last))
            for old in self.folder.iterdir():  # others may be opening the one before
                if old.name.isdigit() and int(old.name) < base:
                    shutil.rmtree(old)

    @property
    def languages(self) -> list[str]:
        return sorted({*self._graphs, *self._recent})

    def _nearest(self, vector: Any, language: str, most: int) -> list[tuple[float, int]]:
        """Cosines and row ids, best first, for a compact vector."""
        found: list[tuple[float, int]] = []
        if (graph := self._graphs.get(language)) is not None:
            hits: Any = graph.search(vector, most, threads=1)
            found += zip((1 - hits.distances).tolist(), hits.keys.tolist(), strict=True)
        if recent := self._recent.get(language):
            hits = search(
                recent[1], vector, min(most, len(recent[0])), MetricKind.Cos, exact=True, threads=1
            )
            found += zip((1 - hits.distances).tolist(), recent[0][hits.keys].tolist(), strict=True)
        return sorted(found, reverse=True)[:most]

    def near(self, vector: Floats, language: str, most: int, home: str = "") -> Found:
        """Best first. Given the vector's own language, a document that is near to much of that
        language counts for less (CSLS, Conneau et al. 2018), which finds translations better.
        """
        hits = self._nearest(compact(vector[None])[0], language, most)
        stored = Embedding.objects.filter(pk__in=rows.among(pk for _, pk in hits))
        found = stored.values_list("pk", "document", "vector")
        present = {pk: (document, value) for pk, document, value in found}
        hits = [hit for hit in hits if hit[1] in present]

        def worth(hit: tuple[float, int]) -> float:
            crowd = self._nearest(np.frombuffer(present[hit[1]][1], np.int8), home, HUB)
            return 2 * hit[0] - sum(cosine for cosine, _ in crowd) / HUB

        if home:
            hits[:LOOKED_AT] = sorted(hits[:LOOKED_AT], key=worth, reverse=True)
        return [(present[pk][0], cosine) for cosine, pk in hits]


@lru_cache(maxsize=8)
def _of_space(space: int, corpus: UUID) -> Neighbours:
    return Neighbours(space, corpus)


def neighbours_of(corpus: Corpus) -> Neighbours | None:
    """As of now; None if the corpus has no vectors."""
    space = Space.objects.filter(corpus=corpus, model=encoding.model_name()).first()
    if not space:
        return None
    found = _of_space(space.pk, corpus.uuid)
    found.refresh()
    return found
