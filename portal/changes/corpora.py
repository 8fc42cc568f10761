"""Changing a corpus's settings, and removing it."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.jobs.queue import cancel
from catalog.rows import chunked
from catalog.search.index import Index
from portal.changes import undo
from portal.changes.models import Edit


@transaction.atomic
def save(corpus: Corpus) -> None:
    """The pipeline has to advance afterwards, to analyse again under changed words."""
    before = Corpus.objects.filter(pk=corpus.pk).first()
    corpus.save()
    if before and (before.lexicon, before.labelling) != (corpus.lexicon, corpus.labelling):
        changelog.record(corpus, [], affects_training=True)
    if before and (before.time_zone, before.labelling) != (corpus.time_zone, corpus.labelling):
        changelog.record(corpus, corpus.documents.values_list("pk", flat=True))


@transaction.atomic
def set_breadth(user: Any, corpus: Corpus, breadth: int) -> Edit:
    Corpus.objects.filter(pk=corpus.pk).update(breadth=breadth)
    summary = undo.phrase(_("Set events and topics to “%s”"), Corpus.Breadth(breadth).label)
    return undo.log(corpus, user, summary, restore_breadth, before=corpus.breadth, after=breadth)


def restore_breadth(corpus: Corpus, before: int, after: int) -> None:
    if not Corpus.objects.filter(pk=corpus.pk, breadth=after).update(breadth=before):
        raise undo.CannotUndo(_("That setting has been changed since."))


def remove(corpus: Corpus) -> None:
    cancel(corpus.jobs.all())
    index = Index(corpus)
    for chunk in chunked(corpus.documents.values_list("pk", flat=True)):
        Document.objects.filter(pk__in=chunk).only("pk").delete()
    corpus.delete()
    index.remove()
