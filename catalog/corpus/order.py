"""Sequence numbers: the order in which documents go through the pipeline."""

from array import array
from statistics import median_low

from django.db.models import F, Min, Q

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.models import Analysis, Corpus, Cursor, Document, Import

SECONDS_A_DAY = 86_400
OUTDATED = "edited"  # as the version of an analysis
NEIGHBOURS = 101  # an undated document takes their median date, which one wrong date cannot move


def cursor_of(corpus: Corpus) -> Cursor:
    return Cursor.objects.get_or_create(corpus=corpus)[0]


def admit(origin: Import, only: list[int] | None = None) -> None:
    """Number the waiting documents: by date, ties in file order, undated ones last.

    With `only`, those documents and their copies; an import that is under way keeps its order.
    """
    corpus = origin.corpus
    waiting = corpus.documents.filter(sequence=None)
    if only is not None:
        waiting = waiting.filter(Q(pk__in=rows.among(only)) | Q(duplicate_of__in=rows.among(only)))
    by_date = waiting.order_by(F("published").asc(nulls_last=True), "pk")
    ordered, days = array("q"), array("d")  # 16 bytes for a document, however large the import
    for pk, published in by_date.values_list("pk", "published").iterator():
        ordered.append(pk)
        if published:
            days.append(published.timestamp() / SECONDS_A_DAY)
    if undated := len(ordered) - len(days):
        latest = corpus.documents.exclude(sequence=None).order_by("-sequence")
        neighbours = list(days[-NEIGHBOURS:])
        if len(neighbours) < 3:  # too few to outvote a wrong date, so the corpus has a say
            neighbours += latest.values_list("day", flat=True)[: 3 if days else NEIGHBOURS]
        days += array("d", [median_low(neighbours or [0.0])]) * undated
    first = cursor_of(corpus).admitted + 1
    numbered = ((first + at, days[at], pk) for at, pk in enumerate(ordered))
    for chunk in rows.chunked(numbered):
        rows.update(Document, ["sequence", "day"], chunk)
    origin.last_sequence = first + len(ordered) - 1
    origin.save()
    Cursor.objects.filter(corpus=corpus).update(admitted=origin.last_sequence)


def next_batch(corpus: Corpus, cursor: Cursor) -> Batch:
    """The next new documents, and the cursor moved past them, unsaved.

    A batch never spans two imports, so results do not depend on how far the pipeline lags behind.
    """
    ahead = corpus.imports.filter(last_sequence__gt=cursor.processed)
    end = ahead.aggregate(end=Min("last_sequence"))["end"]
    documents = corpus.documents.filter(sequence__gt=cursor.processed, sequence__lte=end)
    batch = Batch.load(corpus, documents.order_by("sequence"))
    cursor.processed = batch.entries[-1].sequence if batch.entries else end
    return batch


def refile(corpus: Corpus) -> None:
    """Have every document filed again when the pipeline next advances. A server sees to that."""
    Cursor.objects.filter(corpus=corpus).update(edition=F("edition") + 1)


def withdraw(documents: list[int]) -> None:
    """Send edited documents through the pipeline again, with those that were their copies."""
    edited = Document.objects.filter(Q(pk__in=documents) | Q(duplicate_of__in=documents))
    edited.update(sequence=None)
    Analysis.objects.filter(pk__in=documents).update(version=OUTDATED)
