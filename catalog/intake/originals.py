"""Files that are one document each: which document that is, and the file as it came."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from django.db.models import Q

from catalog import rows
from catalog.corpus.blobs import CHUNK_BYTES
from catalog.corpus.models import Document, Import, Original
from catalog.intake.bulletins import KEY_PREFIX
from catalog.intake.likeness import SAME_STORY, grams, overlap
from catalog.intake.readers import Cells

COMPARED = 200_000  # characters of two texts that tell whether one corrects the other
CORRECTED = 0.1  # of its numbers, which a correction may replace


def current(document: Document) -> Original | None:
    """Earlier ones are kept so that an import can be undone."""
    return document.originals.order_by("pk").last()


def content(original: Original) -> Iterator[bytes]:
    pieces = original.pieces.order_by("position").values_list("data", flat=True)
    return map(bytes, pieces.iterator(chunk_size=1))


def _likeness(cells: Cells, title: str, text: str) -> float:
    """0 if its numbers differ, as in next month's report from the same template."""
    new = str(cells.get("title") or ""), str(cells.get("text") or "")[:COMPARED]
    old = title, text[:COMPARED]
    a, b = (set(re.findall(r"\d+", " ".join(parts))) for parts in (new, old))
    if min(len(a - b), len(b - a)) > CORRECTED * len(b):
        return 0
    return overlap(grams(*new), grams(*old))


@dataclass
class Keeper:
    """One import's files. Their bytes are written as they come, outside any transaction."""

    origin: Import
    _files: dict[str, tuple[int | None, str]] = field(default_factory=dict)  # by document key

    def discard_loose(self) -> None:
        """Those that were refused, or written just before a crash."""
        self.origin.originals.filter(document=None).delete()

    def identify(self, path: str, file: IO[bytes], cells: Cells) -> tuple[str, str]:
        """The key of the file's document, and the file's digest."""
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        key = str(cells.get("id") or "") or self._known(path, digest, cells)
        return key or f"{path[-KEY_PREFIX:]}#{digest[:10]}", digest

    def _known(self, path: str, digest: str, cells: Cells) -> str | None:
        """Of the files of that name: the same bytes, or else a like text in the same folder.

        No two files of one import stand for the same document.
        """
        parts = path.split("/")
        named: Any = self.origin.corpus.originals.filter(
            name=parts[-1][-255:], document__isnull=False
        )
        named = named.exclude(seen=self.origin.pk)
        near = named.filter(Q(digest=digest) | Q(path=path))
        found = near.values_list("document__key", "digest", "path")
        free = [one for one in found if one[0] not in self._files]
        if same := [(known != path, key) for key, old, known in free if old == digest]:
            return min(same)[1]
        if not free:
            return None
        stored = self.origin.corpus.documents.filter(key__in=[key for key, *_ in free])
        texts = stored.values_list("key", "title", "text").iterator(chunk_size=20)
        likeness, key = max(((_likeness(cells, *text), k) for k, *text in texts), default=(0, ""))
        return key if likeness >= SAME_STORY else None

    def keep(self, key: str, path: str, digest: str, file: IO[bytes]) -> None:
        corpus = self.origin.corpus
        versions = Original.objects.filter(document__corpus=corpus, document__key=key)
        if versions.order_by("pk").values_list("digest", flat=True).last() == digest:
            self._files[key] = None, path
            return
        name, size = path.rpartition("/")[2][-255:], file.seek(0, 2)
        original = corpus.originals.create(
            origin=self.origin, name=name, path=path, digest=digest, size=size
        )
        file.seek(0)
        for position, data in enumerate(iter(lambda: file.read(CHUNK_BYTES), b"")):
            original.pieces.create(position=position, data=data)
        self._files[key] = original.pk, path

    def attach(self) -> None:
        """In the transaction that has stored their documents."""
        if not self._files:
            return
        stored = self.origin.corpus.documents.filter(key__in=self._files).values_list("key", "pk")
        files = {pk: self._files[key] for key, pk in stored}
        rows.update(Original, ["document"], ((pk, new) for pk, (new, _) in files.items() if new))
        versions = Original.objects.filter(document__in=rows.among(files))
        found = versions.values_list("pk", "document", "path")
        # A file that has moved goes by its new path, unless that only says less.
        paths = ((old if old.endswith(files[d][1]) else files[d][1], pk) for pk, d, old in found)
        rows.update(Original, ["seen", "path"], ((self.origin.pk, *one) for one in paths))
        self._files.clear()
