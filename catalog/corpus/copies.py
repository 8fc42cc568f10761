"""Documents together with their copies."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from catalog.corpus.models import Document
from catalog.rows import among


def with_copies(ids: Iterable[int]) -> QuerySet[Document]:
    wanted = among(set(ids))
    return Document.objects.filter(Q(pk__in=wanted) | Q(duplicate_of__in=wanted))
