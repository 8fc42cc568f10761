"""Changing a corpus's settings, and removing it."""

from django.db import transaction

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.jobs.queue import cancel
from catalog.rows import chunked
from catalog.search.index import Index


@transaction.atomic
def save(corpus: Corpus) -> None:
    """The pipeline has to advance afterwards, to analyse again under changed words."""
    before = Corpus.objects.filter(pk=corpus.pk).first()
    corpus.save()
    if before and (before.lexicon, before.labelling) != (corpus.lexicon, corpus.labelling):
        changelog.record(corpus, [], affects_training=True)
    if before and (before.time_zone, before.labelling) != (corpus.time_zone, corpus.labelling):
        changelog.record(corpus, corpus.documents.values_list("pk", flat=True))


def remove(corpus: Corpus) -> None:
    cancel(corpus.jobs.all())
    index = Index(corpus)
    for chunk in chunked(corpus.documents.values_list("pk", flat=True)):
        Document.objects.filter(pk__in=chunk).only("pk").delete()
    corpus.delete()
    index.remove()
