"""Deleting documents, by hand or when their time is up."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from catalog import rows
from catalog.clusters.models import Placement
from catalog.corpus import changelog, removal
from catalog.corpus.models import Corpus, Document, Tombstone
from catalog.jobs.queue import LONG, Task
from catalog.jobs.running import Run
from catalog.topics import regrouping
from catalog.topics.editing import current
from portal.alerts import once
from portal.briefings import reports
from portal.briefings.models import Item
from portal.profiles import heirs
from portal.profiles.models import Story

EXPIRE = Task("portal.changes.documents.expire", gettext_noop("Delete expired documents"), LONG)
REST = timedelta(hours=1)  # between two looks for expired documents
AT_ONCE = 500  # so that other writers get their turn


def delete(corpus: Corpus, ids: Iterable[int], bury: bool = True) -> int:
    """Gives how many there were. No feed brings a buried document back; an import can."""
    count = 0
    for chunk in rows.chunked(ids, AT_ONCE):
        with transaction.atomic():
            changelog.lock(corpus)
            found = corpus.documents.filter(pk__in=rows.among(chunk))
            keys = dict(found.values_list("pk", "key"))
            bulletins = set(found.exclude(bulletin=None).values_list("bulletin", flat=True))
            _remove(corpus, list(keys))
            corpus.bulletins.filter(pk__in=bulletins, stories=None).delete()
            if bury:
                rows.insert(Tombstone, ["corpus", "key"], ((corpus.pk, k) for k in keys.values()))
        count += len(keys)
    return count


def _remove(corpus: Corpus, ids: list[int]) -> None:
    """What people have made of a text passes to the copy that stays."""
    for original, heir in removal.heirs_of(ids).items():
        places = Placement.objects.filter(document=original)
        corpus.clusterings.filter(pk__in=places.values("clustering")).drop([heir])
        places.update(document=heir)
    successors = removal.successors_of(ids)
    heirs.move(Item.objects.all(), "briefing", "document", successors)
    once.outlive(ids, successors)
    with heirs.handing_down(corpus, successors):
        regrouping.rebuild(corpus, removal.remove(corpus, ids))


def expired(corpus: Corpus) -> QuerySet[Document]:
    """By the day of their arrival, so that neither a wrong date nor a late archive loses any."""
    if not corpus.retention:
        return Document.objects.none()
    examples = [pk for ids in corpus.profiles.values_list("examples", flat=True) for pk in ids]
    briefed = Item.objects.filter(briefing__corpus=corpus, is_removed=False)
    events = [current(one).pk for one in corpus.events.filter(pk__in=briefed.values("event"))]
    spared = (
        Q(is_complete=True)
        | Q(labels__isnull=False)
        | Q(saves__isnull=False)
        | Q(votes__isnull=False)
        | Q(pk__in=rows.among([0, *examples]))
        | Q(pk__in=Story.examples.through.objects.values("document"))
        | Q(pk__in=briefed.exclude(document=None).values("document"))
        | Q(pk__in=rows.among([0, *reports.events_by_document(events)]))
    )
    before = timezone.now() - timedelta(days=corpus.retention)
    return corpus.documents.filter(origin__created__lt=before).exclude(spared)


def expire(run: Run) -> None:
    ids = list(expired(run.job.corpus).order_by("pk").values_list("pk", flat=True))
    run.report(done=0, total=len(ids))
    for chunk in rows.chunked(ids, AT_ONCE):
        with run.saving():
            changelog.lock(run.job.corpus)
            corpus = Corpus.objects.get(pk=run.job.corpus_id)  # the setting may have changed
            still = expired(corpus).filter(pk__in=rows.among(chunk)).values_list("pk", flat=True)
            count = run.job.result.get("deleted", 0) + delete(corpus, list(still))
            run.report(done=run.job.done + len(chunk), result={"deleted": count})


def request_expiry(corpus: Corpus) -> None:
    is_resting = EXPIRE.jobs(corpus.pk).filter(created__gt=timezone.now() - REST).exists
    if corpus.retention and not is_resting():
        EXPIRE.request_routinely(corpus.pk)
