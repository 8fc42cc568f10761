"""The pipeline's stage that folds copies."""

from collections.abc import Iterable
from typing import Any

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.models import Document
from catalog.search.models import Sketch

MOST_CANDIDATES = 50_000  # in one stretch of days; only an undated corpus or a flood has more


def _stretches(days: Iterable[float], margin: float) -> list[list[float]]:
    stretches: list[list[float]] = []
    for day in sorted(days):
        if not stretches or day - margin > stretches[-1][1]:
            stretches.append([day - margin, day])
        stretches[-1][1] = day + margin
    return stretches


def _earlier(batch: Batch, margin: float) -> list[Any]:
    """The sketches near the batch's days, in sequence."""
    sketches = batch.corpus.sketches.order_by("-day", "-sequence")
    candidates = sketches.values_list("sequence", "document", "day", "value")
    return sorted(
        row
        for stretch in _stretches((entry.day for entry in batch.entries), margin)
        for row in candidates.filter(day__range=stretch)[:MOST_CANDIDATES]
    )


def fold_copies(batch: Batch) -> None:
    import numpy as np

    from engine.search import copies

    earlier = _earlier(batch, copies.DAYS)
    stored = np.frombuffer(b"".join(row[3] for row in earlier), np.uint64)
    sketches = copies.sketch([entry.tokens for entry in batch.entries])
    found = copies.find_originals(
        np.concatenate([stored.reshape(-1, copies.WIDTH), sketches]),
        np.array([row[2] for row in earlier] + [entry.day for entry in batch.entries]),
        known=len(earlier),
    )
    ids = [row[1] for row in earlier] + batch.ids
    changes, originals = [], []
    for entry, sketch, row in zip(batch.entries, sketches, found.tolist(), strict=True):
        original = ids[row] if row >= 0 else None
        if original != entry.duplicate_of:
            entry.duplicate_of = original
            changes.append((original, entry.id))
        if original is None:
            originals.append(
                (entry.id, batch.corpus.pk, entry.day, entry.sequence, sketch.tobytes())
            )

    def write() -> None:
        rows.update(Document, ["duplicate_of"], changes)
        rows.insert(Sketch, ["document", "corpus", "day", "sequence", "value"], originals)

    batch.writes.append(write)
