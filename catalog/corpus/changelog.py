"""The change log, which search indexes and automatic training follow."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max, OuterRef, Subquery

from catalog.corpus.models import Change, Corpus
from catalog.rows import CHUNK, chunked

KEPT = 10_000  # entries; an index that is further behind is built again


def latest(corpus: Corpus) -> int:
    return corpus.changes.aggregate(number=Max("number", default=0))["number"]


def latest_of_each() -> Subquery:
    """For a query over corpora. Null for one that has no entry."""
    numbers = Change.objects.filter(corpus=OuterRef("pk")).order_by("-number").values("number")
    return Subquery(numbers[:1])


def reaches(corpus: Corpus, number: int) -> bool:
    """Whether all the entries after that one are still there."""
    return 0 <= latest(corpus) - number <= KEPT


def since(corpus: Corpus, number: int, most: int) -> tuple[list[int], int]:
    """About that many of the documents that changed after an entry, and the last entry read."""
    entries, ids = corpus.changes.order_by("number").values_list("number", "documents"), set[int]()
    while len(ids) < most and (
        some := list(entries.filter(number__gt=number)[: most // CHUNK + 1])
    ):
        ids.update(pk for _, documents in some for pk in documents)
        number = some[-1][0]
    return sorted(ids), number


def lock(corpus: Corpus) -> None:
    """Make other writers to this corpus wait until the current transaction ends."""
    Corpus.objects.select_for_update(no_key=True).values("pk").get(pk=corpus.pk)


@transaction.atomic(savepoint=False)
def record(corpus: Corpus, documents: Iterable[int], affects_training: bool = False) -> None:
    """Call this in the transaction that makes the change."""
    lock(corpus)  # so that entries commit in the order of their numbers
    chunks = list(chunked(documents)) or [[]] * affects_training
    for number, chunk in enumerate(chunks, latest(corpus) + 1):
        corpus.changes.create(number=number, documents=chunk, affects_training=affects_training)
        if not number % KEPT:
            corpus.changes.filter(number__lte=number - KEPT, affects_training=False).delete()
