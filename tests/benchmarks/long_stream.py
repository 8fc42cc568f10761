"""Whether detection slows or swells with age: `python -m tests.benchmarks.long_stream [DOCUMENTS]`.

An invented newswire goes through the pipeline's own stage and a real database. Its common words
follow Zipf's law with an endless tail, and each event brings names of its own, so the vocabulary
keeps growing. Only the stage is timed, its writes included.
"""

import sys
import time
from statistics import median

import numpy as np
from django.db import connection, transaction

from catalog import rows
from engine.text.tokens import Text, Tokens
from tests.benchmarks.database import empty_database
from tests.benchmarks.memory import MEGABYTE, peak_bytes

DOCUMENTS, A_DAY = 1_000_000, 1000
NEW_EVENTS = 0.55  # the share of first stories, as in the largest labelled stream
LAG = 300  # the mean number of documents from one report of an event to the next
TITLE, WORDS, NAMES = 8, 60, 12  # words in a title, in a document, and peculiar to an event
SPECIFIC = 0.3  # the share of a document's words that are its event's
ZIPF = 1.15
LIMIT = 1.5


def stream(total):
    """Batches of tokens."""
    random, events = np.random.default_rng(0), np.zeros(0, int)
    for start in range(0, total, rows.CHUNK):
        events = np.append(events[-10 * LAG :], start + np.arange(rows.CHUNK))
        for at in len(events) - 1 - np.flatnonzero(random.random(rows.CHUNK) > NEW_EVENTS)[::-1]:
            events[at] = events[max(at - random.geometric(1 / LAG), 0)]
        shape = (rows.CHUNK, WORDS)
        names = -1 - NAMES * events[-rows.CHUNK :, None] - random.integers(NAMES, size=shape)
        words = np.where(random.random(shape) < SPECIFIC, names, random.zipf(ZIPF, shape))
        form = " ".join(["w%d"] * TITLE) + "\n" + " ".join(["w%d"] * (WORDS - TITLE))
        yield [Tokens("en", text, text) for text in (form % tuple(row) for row in words.tolist())]


def batches(total):
    from catalog.corpus.batch import Batch, Entry
    from catalog.corpus.models import Corpus, Document

    corpus = Corpus.objects.create(name="long")
    model = Document(corpus=corpus, origin=corpus.imports.create(name="invented"))
    fields = [field for field in Document._meta.concrete_fields if field.name not in ("id", "key")]
    blank = [field.get_db_prep_save(getattr(model, field.attname), connection) for field in fields]
    for at, documents in enumerate(stream(total)):
        ids = range(at * rows.CHUNK + 1, (at + 1) * rows.CHUNK + 1)
        with transaction.atomic():
            names = ["id", "key", *(field.name for field in fields)]
            rows.insert(Document, names, ((pk, str(pk), *blank) for pk in ids))
        entries = [
            Entry(pk, pk, pk / A_DAY, None, None, "", Text(), tokens, "")
            for pk, tokens in zip(ids, documents, strict=True)
        ]
        yield Batch(corpus, entries)


def measure(total):
    """At a tenth of the stream and at its end: microseconds a document, and peak megabytes."""
    from catalog.topics.detection import detect_events

    times, figures, count = [], [], total // rows.CHUNK
    for at, batch in enumerate(batches(total), 1):
        start = time.perf_counter()
        detect_events(batch)
        with transaction.atomic():
            for write in batch.writes:
                write()
        times.append((time.perf_counter() - start) / rows.CHUNK * 1e6)
        if at in (count // 10, count):
            peak = peak_bytes() / MEGABYTE
            figures.append((median(times[-max(count // 25, 1) :]), peak))
            events = batch.corpus.events.count()
            print(
                f"document {at * rows.CHUNK:,}: {figures[-1][0]:.0f} µs each, {peak:.0f} MB,"
                f" {events:,} events",
                flush=True,
            )
    return figures


def main():
    with empty_database():
        early, late = measure(max(int(sys.argv[1]), 10 * rows.CHUNK) if sys.argv[1:] else DOCUMENTS)
    slower, larger = np.divide(late, early)
    print(f"time {slower:.2f} times, memory {larger:.2f} times; the limit is {LIMIT}")
    sys.exit(bool(max(slower, larger) > LIMIT))


if __name__ == "__main__":
    main()
