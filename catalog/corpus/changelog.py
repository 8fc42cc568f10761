"""The change log, which search indexes and automatic training follow."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max

from catalog.corpus.models import Corpus
from catalog.rows import chunked


def latest(corpus: Corpus) -> int:
    return corpus.changes.aggregate(number=Max("number", default=0))["number"]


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
