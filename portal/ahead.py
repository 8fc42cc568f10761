"""Analysing and embedding ahead of a corpus's cursor, in lots that any worker can take.

A lot is a job. Its tokens wait in a blob until the cursor stores them with their batch, so nothing
shows who made them or when. They hold as long as the analyser does: an edit gives a new sequence.
"""

import json
import re
from dataclasses import replace
from itertools import starmap

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils.translation import gettext_noop

from catalog.corpus import blobs, changelog
from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Corpus, Cursor, Document
from catalog.jobs.models import Job
from catalog.jobs.queue import BULK, Task, give_way
from catalog.jobs.running import Run, finish
from catalog.meaning import encoding
from catalog.meaning.embedding import embed
from engine.text.tokens import Tokens
from portal import pulse

ANALYSE = Task("portal.ahead.analyse_lot", gettext_noop("Analyse documents"), BULK)
LOT = 500  # sequence numbers; under a second of Korean
LOTS = 24  # ahead of the cursor at most
SAMPLED = 20  # documents, which show whether lots are worth making
OPENING = 50  # characters, which show a text's script
# The other languages take less time to analyse than to hand over.
SLOW_SCRIPTS = re.compile("[\u3400-\u9fff가-힣]")


def listed_jobs(corpus: Corpus) -> QuerySet[Job]:
    """To people, lots are part of the cursor's job."""
    return corpus.jobs.exclude(function=ANALYSE.function)


def _lot_of(sequence: int) -> int:
    return (sequence - 1) // LOT


def _blob(lot: int) -> str:
    return f"tokens/{lot}"


def _documents(corpus: Corpus, lot: int) -> QuerySet[Document]:
    return corpus.documents.filter(sequence__range=(lot * LOT + 1, (lot + 1) * LOT))


def _coming(cursor: Cursor) -> range:
    """The lots in the cursor's way, the nearest first."""
    if cursor.processed < cursor.admitted:
        return range(_lot_of(cursor.processed + 1), _lot_of(cursor.admitted) + 1)[:LOTS]
    return range(_lot_of(cursor.stale), -1, -1)[:LOTS]


def _is_slow_script(title: str, text: str) -> bool:
    return bool(SLOW_SCRIPTS.search(title + text[:OPENING]))


def _is_slow(corpus: Corpus, lot: int) -> bool:
    columns = "analysis__version", "title", Left("text", OPENING)
    sample, version = _documents(corpus, lot).values_list(*columns), corpus.lexicon.version
    lacking = [texts for had, *texts in sample.order_by("-sequence")[:SAMPLED] if had != version]
    return any(starmap(_is_slow_script, lacking)) or (bool(lacking) and encoding.is_on(corpus))


def _has_workers() -> bool:
    """A command on its own would only be slowed by handing lots to itself."""
    return any(sign.role == BULK and sign.is_fresh for sign in pulse.signs() or ())


def offer(corpus: Corpus, cursor: Cursor) -> None:
    """Add the lots that the cursor will come to."""
    if cursor.backlog <= LOT:
        return
    lanes, version = ANALYSE.jobs(corpus.pk).values_list("lane", flat=True), corpus.lexicon.version

    def missing() -> list[int]:
        offered = set(map(int, lanes.all()))
        return [lot for lot in _coming(cursor) if lot not in offered]

    lots = missing()
    # The broker is asked last, so that most imports never wait for it.
    if lots and any(_is_slow(corpus, lot) for lot in {lots[0], lots[-1]}) and _has_workers():
        with transaction.atomic():
            changelog.lock(corpus)
            for lot in missing():
                replace(ANALYSE, lane=str(lot)).request(corpus.pk, lot=lot, version=version)


def clear(corpus: Corpus, cursor: Cursor) -> None:
    """Drop the lots that the cursor has left. Only it may, as it may be waiting for one."""
    coming, version = _coming(cursor), corpus.lexicon.version
    for job in ANALYSE.jobs(corpus.pk):
        if job.arguments["lot"] not in coming or job.arguments["version"] != version:
            with transaction.atomic():
                job.delete()
                blobs.delete(corpus, _blob(job.arguments["lot"]))


def analyse_lot(run: Run, lot: int, version: str) -> None:
    corpus = run.job.corpus
    if corpus.lexicon.version != version:
        return
    batch = Batch.load(corpus, _documents(corpus, lot).order_by("sequence"))
    batch.is_suspect = run.job.lapses > 0
    if not encoding.is_on(corpus):
        batch.entries = [e for e in batch.entries if _is_slow_script(e.text.title, e.text.text)]
    analyse(batch)
    embed(batch)
    content = json.dumps(list(batch.analysed.items()), ensure_ascii=False).encode()
    with run.saving():
        blobs.write(corpus, _blob(lot), content)


def collect(run: Run, batch: Batch) -> None:
    """Take the tokens of the batch's lots, and work on lots while some of those are unfinished."""
    corpus, lots = batch.corpus, {str(_lot_of(entry.sequence)) for entry in batch.entries}
    jobs = ANALYSE.jobs(corpus.pk).filter(lane__in=lots, arguments__version=corpus.lexicon.version)
    for job in jobs.order_by("pk"):
        if job.is_active:
            finish(job)
            give_way(run.job)
            run.report()
        for sequence, one in json.loads(blobs.read(corpus, _blob(job.arguments["lot"])) or "[]"):
            batch.analysed[sequence] = one if isinstance(one, str) else Tokens(*one)
