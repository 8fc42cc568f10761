"""Sequence numbers: the order in which documents go through the pipeline."""

from array import array
from dataclasses import dataclass
from itertools import chain, repeat
from statistics import median_low
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, Subquery

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.batch import Batch
from catalog.corpus.copies import with_copies
from catalog.corpus.models import Analysis, Corpus, Cursor, Document, Import, SetAside

SECONDS_A_DAY = 86_400
OUTDATED = "edited"  # as the version of an analysis
NEIGHBOURS = 101  # an undated document takes their median date, which one wrong date cannot move
PART = 10_000  # documents numbered in one transaction; a part ends at a multiple of it


def cursor_of(corpus: Corpus) -> Cursor:
    return Cursor.objects.get_or_create(corpus=corpus)[0]


@dataclass
class Line:
    """Documents that wait for their numbers: by date, ties in file order, undated ones last."""

    ids: "array[int]"  # with the days, 16 bytes for a document, however large the import
    days: "array[float]"  # of the dated ones
    usual_day: float  # for the others

    @classmethod
    def of(cls, corpus: Corpus, only: list[int] | None = None) -> "Line":
        """With `only`, those documents and their copies, so an import under way keeps its order."""
        waiting = corpus.documents.all() if only is None else with_copies(only)
        by_date = waiting.filter(sequence=None).order_by(F("published").asc(nulls_last=True), "pk")
        ids, days = array("q"), array("d")
        for pk, published in by_date.values_list("pk", "published").iterator():
            ids.append(pk)
            if published:
                days.append(published.timestamp() / SECONDS_A_DAY)
        neighbours = list(days[-NEIGHBOURS:])
        if len(ids) > len(days) and len(neighbours) < 3:  # too few to outvote a wrong date
            latest = corpus.documents.exclude(sequence=None).order_by("-sequence")
            neighbours += latest.values_list("day", flat=True)[: 3 if days else NEIGHBOURS]
        return cls(ids, days, median_low(neighbours or [0.0]))

    def admit_part(self, origin: Import) -> None:
        """In a transaction, under the corpus's lock: number the first ones, which then leave."""
        admitted = cursor_of(origin.corpus).admitted
        size = _end_of_part(admitted) - admitted
        ids, days = self.ids[:size], chain(self.days[:size], repeat(self.usual_day))
        del self.ids[:size], self.days[:size]
        found = Document.objects.filter(pk__in=rows.among(ids), sequence=None)
        waiting = set(found.values_list("pk", flat=True))  # others were edited or deleted since
        dated = ((day, pk) for pk, day in zip(ids, days, strict=False) if pk in waiting)
        numbered = ((sequence, *one) for sequence, one in enumerate(dated, admitted + 1))
        rows.update(Document, ["sequence", "day"], numbered)
        origin.last_sequence = admitted + len(waiting)
        origin.save()
        Cursor.objects.filter(corpus=origin.corpus).update(admitted=origin.last_sequence)


def _end_of_part(after: int) -> int:
    return (after // PART + 1) * PART


def admit(origin: Import, only: list[int]) -> None:
    """Number some waiting documents at once, in the caller's transaction."""
    line = Line.of(origin.corpus, only)
    while line.ids:
        line.admit_part(origin)


def latest_originals(corpus: Corpus) -> QuerySet[Document]:
    """Of those that the pipeline has taken, the last first."""
    processed = Cursor.objects.filter(corpus=corpus).values("processed")
    found = corpus.documents.filter(sequence__lte=Subquery(processed), duplicate_of=None)
    return found.filter(analysis__isnull=False).order_by("-sequence")


def next_batch(corpus: Corpus, cursor: Cursor) -> Batch:
    """The next new documents, and the cursor moved past them, unsaved.

    A batch never spans two imports or parts, so results do not depend on how far the pipeline lags.
    """
    ahead: Any = corpus.imports.filter(last_sequence__gt=cursor.processed).order_by("last_sequence")
    end = min(_end_of_part(cursor.processed), ahead.first().last_sequence)
    documents = corpus.documents.filter(sequence__gt=cursor.processed, sequence__lte=end)
    batch = Batch.load(corpus, documents.order_by("sequence"))
    cursor.processed = batch.entries[-1].sequence if batch.entries else end
    return batch


def stale_batch(corpus: Corpus, cursor: Cursor) -> Batch:
    """The newest documents to go over again, and the cursor moved past them, unsaved."""
    documents = corpus.documents.filter(sequence__lte=cursor.stale)
    batch = Batch.load(corpus, documents.order_by("-sequence"))
    cursor.stale = batch.entries[-1].sequence - 1 if batch.entries else 0
    return batch


def refile(corpus: Corpus) -> None:
    """Have every document filed again when the pipeline next advances. A server sees to that."""
    Cursor.objects.filter(corpus=corpus).update(edition=F("edition") + 1)


def withdraw(corpus: Corpus, documents: list[int]) -> None:
    """Send edited documents through the pipeline again, with those that were their copies."""
    with_copies(documents).update(sequence=None)
    Analysis.objects.filter(pk__in=rows.among(documents)).update(version=OUTDATED)
    SetAside.objects.filter(document__in=rows.among(documents)).delete()
    corpus.sketches.filter(pk__in=rows.among(documents)).delete()


def try_again(corpus: Corpus) -> None:
    """Send what an earlier analyser failed on through the pipeline."""
    aside = corpus.set_aside.exclude(version=corpus.lexicon.version)
    if ids := list(aside.values_list("document", flat=True)):
        with transaction.atomic():
            changelog.lock(corpus)
            withdraw(corpus, ids)
            admit(Import(corpus=corpus), ids)
