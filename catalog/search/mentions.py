"""The further events of documents, where the detector joins several."""

from collections import defaultdict

from django.db.models.functions import Coalesce

from catalog.corpus.models import Document
from catalog.rows import among


def further_events(ids: list[int]) -> dict[int, list[int]]:
    """Empty for any document that has none."""
    documents = Document.objects.filter(pk__in=among(ids), mentions__isnull=False)
    event = Coalesce("mentions__event__merged_into", "mentions__event")
    found = defaultdict(list)
    for pk, further in sorted(set(documents.values_list("pk", event))):
        found[pk].append(further)
    return found
