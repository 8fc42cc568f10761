"""Sequence numbers: the order in which documents go through the pipeline."""

from statistics import median_low

from django.db.models import F, Q

from catalog import rows
from catalog.corpus.models import Corpus, Cursor, Document

SECONDS_A_DAY = 86_400
NEIGHBOURS = 101  # an undated document takes their median date, which one wrong date cannot move


def cursor_of(corpus: Corpus) -> Cursor:
    return Cursor.objects.get_or_create(corpus=corpus)[0]


def admit(corpus: Corpus) -> None:
    """Number the waiting documents: by date, ties in file order, undated ones last."""
    waiting = corpus.documents.filter(sequence=None)
    ordered = list(
        waiting.order_by(F("published").asc(nulls_last=True), "pk").values_list("pk", "published")
    )
    days = [published.timestamp() / SECONDS_A_DAY for _, published in ordered if published]
    if undated := len(ordered) - len(days):
        latest = corpus.documents.exclude(sequence=None).order_by("-sequence")
        neighbours = days[-NEIGHBOURS:] or list(latest.values_list("day", flat=True)[:NEIGHBOURS])
        days += [median_low(neighbours or [0.0])] * undated
    first = cursor_of(corpus).admitted + 1
    numbered = ((first + at, days[at], pk) for at, (pk, _) in enumerate(ordered))
    rows.update(Document, ["sequence", "day"], numbered)
    Cursor.objects.filter(corpus=corpus).update(admitted=F("admitted") + len(ordered))


def withdraw(documents: list[int]) -> None:
    """Send edited documents through the pipeline again, with those that were their copies."""
    edited = Document.objects.filter(Q(pk__in=documents) | Q(duplicate_of__in=documents))
    edited.update(sequence=None)
