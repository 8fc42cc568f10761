"""What happens unasked while the portal runs. Two schedulers do no harm."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from django.db import IntegrityError, close_old_connections, transaction
from django.db.models import Max
from django.db.models.functions import Coalesce

from catalog.clusters import proposals
from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Cursor
from catalog.filing.models import published
from catalog.filing.training import QUIET, is_due
from catalog.jobs.holders import recover
from catalog.jobs.models import ACTIVE, Job, State
from catalog.jobs.queue import NETWORK
from catalog.meaning import embedding
from catalog.rows import among
from portal import pulse
from portal.alerts.sending import request_sending
from portal.celery import dispatch, surviving
from portal.changes.documents import request_expiry
from portal.pipeline import ADVANCE, TRAIN, setup_of
from portal.polling import request_polling
from portal.pruning import prune_jobs

INTERVAL = 2  # seconds
AWAKE = QUIET.seconds // INTERVAL + 2  # ticks after a change, since training waits for quiet
ROUND, PRUNING = 60 // INTERVAL, 600 // INTERVAL  # ticks


def _needs_training(corpus: Corpus) -> bool:
    """A training that failed or was cancelled is not repeated until the labels change again."""
    tried = TRAIN.jobs(corpus.pk).aggregate(last=Max(Coalesce("started", "finished")))["last"]
    return is_due(corpus, tried)


def _needs_revisit(corpus: Corpus) -> bool:
    """As after an upgrade that changed the analyser."""
    begun = Cursor.objects.filter(corpus=corpus, processed__gt=0)
    is_outdated = begun.exclude(setup=setup_of(corpus)).exists()
    last = ADVANCE.jobs(corpus.pk).order_by("pk").last() if is_outdated else None
    return last is not None and last.state == State.DONE


def _train(corpus: Corpus) -> None:
    model = published(corpus)
    TRAIN.request(corpus.pk, options=model.options if model else {}, publish="unless worse")


def _next_step(corpus: Corpus) -> Callable[[Corpus], object] | None:
    if _needs_revisit(corpus):
        return lambda corpus: ADVANCE.request(corpus.pk)
    if corpus.jobs.filter(state__in=ACTIVE).exclude(queue=NETWORK).exists():
        return None
    if _needs_training(corpus):
        return _train
    return proposals.request if published(corpus) and proposals.is_due(corpus) else None


def _tend(corpus: Corpus) -> None:
    request_expiry(corpus)
    embedding.request_if_behind(corpus)
    if _next_step(corpus):  # reading first keeps an idle portal from taking the write lock
        with transaction.atomic():
            changelog.lock(corpus)
            if step := _next_step(corpus):  # unless another scheduler was first
                step(corpus)


class Scheduler:
    """A corpus in which nothing moves costs no query of its own, but for a look once a minute."""

    def __init__(self) -> None:
        self._marks: dict[int, tuple[Any, ...]] = {}
        self._awake: dict[int, int] = {}  # until which tick
        self._ticks = 0

    def tick(self) -> None:
        recover()
        request_sending()
        request_polling()
        for corpus in Corpus.objects.filter(pk__in=among(self._stirring())):
            with suppress(Corpus.DoesNotExist, IntegrityError):  # it has just been deleted
                _tend(corpus)
        dispatch()
        if self._ticks % PRUNING == 0:
            prune_jobs()
        self._ticks += 1

    def _stirring(self) -> list[int]:
        working = Job.objects.filter(state__in=ACTIVE).exclude(queue=NETWORK)
        busy = set(working.values_list("corpus", flat=True))
        own = [field.name for field in Corpus._meta.concrete_fields]
        rows = Corpus.objects.values_list("pk", *own, "cursor__edition", changelog.latest_of_each())
        marks = {row[0]: row for row in rows}
        for pk, mark in marks.items():
            if pk in busy or mark != self._marks.get(pk):
                self._awake[pk] = self._ticks + AWAKE
        self._marks = marks
        return [
            pk for pk in marks if self._ticks <= self._awake[pk] or (self._ticks + pk) % ROUND == 0
        ]


def run() -> NoReturn:
    scheduler = Scheduler()
    while True:
        pulse.beat(pulse.SCHEDULER)
        close_old_connections()
        with surviving():
            scheduler.tick()
        time.sleep(INTERVAL)
