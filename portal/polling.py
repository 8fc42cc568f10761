"""The job that polls a corpus's feeds, and hands what they bring to the pipeline."""

import time
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from catalog.feeds.models import Feed
from catalog.feeds.polling import Poller
from catalog.jobs.queue import NETWORK, Task, startable
from catalog.jobs.running import Run
from portal.pipeline import ADVANCE

POLL = Task("portal.polling.poll_due", gettext_noop("Poll feeds"), NETWORK)
LOOK = 2  # seconds between looks for feeds that have fallen due
QUEUED = timedelta(seconds=10)  # a job that has waited so long has found no thread free


def _due(feeds: QuerySet[Feed]) -> QuerySet[Feed]:
    return feeds.filter(is_paused=False, due__lte=timezone.now())


def request_polling() -> None:
    """Only reads while nothing is due."""
    for corpus in _due(Feed.objects.all()).values_list("corpus", flat=True).distinct():
        POLL.request_routinely(corpus)


def _is_in_the_way() -> bool:
    return startable().filter(queue=NETWORK, created__lt=timezone.now() - QUEUED).exists()


def poll_due(run: Run) -> None:
    """Until nothing is due. If others wait for its thread it ends early, and is requested anew."""
    corpus = run.job.corpus
    with Poller(lambda: ADVANCE.request(corpus.pk)) as poller:
        poller.add(_due(corpus.feeds.all()))
        while poller.is_busy:
            pause = time.monotonic() + LOOK
            while poller.is_busy and time.monotonic() < pause:
                poller.step()
            run.report()
            poller.add([] if _is_in_the_way() else _due(corpus.feeds.all()))
