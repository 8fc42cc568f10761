"""Noting that a search led to a document, and counting people without knowing them.

For each query a person draws one of a few lots, always the same. Different lots can only come from
different people, while any one lot fits an eighth of all users, and others for the next query.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F

from catalog.clicks.models import LONGEST_QUERY, SEVERAL, Click, Search, keyed, search_id, tidy
from catalog.corpus.models import Document

LOTS = 8  # with fewer, more people would go uncounted; with more, a lot would tell more
PATIENCE = 50  # milliseconds that a reader waits for another writer

logger = logging.getLogger(__name__)


@contextmanager
def _impatient_transaction() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute(f"SET LOCAL lock_timeout = {PATIENCE}")
                yield
            return
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {PATIENCE}")
        try:
            with transaction.atomic():
                yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def record(text: str, document: Document, person: int) -> None:
    """A click that the database cannot take at once is dropped."""
    if not 0 < len(text := tidy(text)) <= LONGEST_QUERY:
        return
    pk, target = search_id(document.corpus, text), document.original_id
    try:
        with _impatient_transaction():
            search, _ = Search.objects.select_for_update().get_or_create(
                pk=pk, corpus_id=document.corpus_id
            )
            if not search.text:
                search.lots |= 1 << keyed(pk, "person", person) % LOTS
                if search.lots.bit_count() >= SEVERAL:
                    search.text, search.lots = text, 0
                search.save()
            if not Click.objects.filter(pk=keyed(pk, target)).update(times=F("times") + 1):
                search.clicks.create(
                    pk=keyed(pk, target), target=target, document_id=target, times=1
                )
    except DatabaseError as error:
        # The message and the log's own clock could tie a query to a visit.
        level = logging.INFO if isinstance(error, OperationalError) else logging.ERROR
        logger.log(level, "A click was not recorded: %s", type(error).__name__)
