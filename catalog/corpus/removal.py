"""Deleting documents. `portal.changes.documents` adds what other apps must hear of it."""

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document


def heirs_of(ids: list[int]) -> dict[int, int]:
    """For each of the documents that leaves copies behind, the first of those."""
    among = rows.among(ids)
    copies = Document.objects.filter(duplicate_of__in=among).exclude(pk__in=among)
    return dict(copies.order_by("-sequence").values_list("duplicate_of", "pk"))


def successors_of(ids: list[int]) -> dict[int, int]:
    """For each of the documents whose text stays in the corpus, its original afterwards."""
    heirs, leaving = heirs_of(ids), set(ids)
    copies = Document.objects.filter(pk__in=rows.among(ids), duplicate_of__isnull=False)
    found = {pk: heirs.get(first, first) for pk, first in copies.values_list("pk", "duplicate_of")}
    return heirs | {pk: original for pk, original in found.items() if original not in leaving}


def remove(corpus: Corpus, ids: list[int]) -> set[int]:
    """In a transaction, for at most a chunk. Gives the events whose originals have changed."""
    changelog.lock(corpus)
    documents = corpus.documents.filter(pk__in=rows.among(ids))
    heirs = heirs_of(ids)
    touched = corpus.documents.filter(pk__in=rows.among([*ids, *heirs.values()]))
    events = set(filter(None, touched.values_list("report__event", flat=True)))
    copies = list(Document.objects.filter(duplicate_of__in=rows.among(ids)).values_list("pk"))
    for original, heir in heirs.items():
        Document.objects.filter(duplicate_of=original).update(duplicate_of=heir)
        Document.objects.filter(pk=heir).update(duplicate_of=None)
        corpus.sketches.filter(pk=original).update(document=heir)
    is_labelled = documents.exclude(labels=None).exists()
    changelog.record(corpus, sorted({*ids, *(pk for (pk,) in copies)}), is_labelled)
    corpus.clusterings.drop(ids)
    documents.only("pk").delete()
    return events
