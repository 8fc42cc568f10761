"""What happens unasked while the portal runs. Two schedulers do no harm."""

import logging
import time
from typing import NoReturn

from django.db import DatabaseError, close_old_connections, transaction
from django.db.models import Max
from django.db.models.functions import Coalesce

from catalog.clusters import proposals
from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Cursor
from catalog.filing.models import published
from catalog.filing.training import is_due
from catalog.jobs.models import ACTIVE, State
from catalog.jobs.queue import NETWORK, sweep
from catalog.meaning import embedding
from portal.alerts.sending import request_sending
from portal.celery import dispatch
from portal.changes.documents import request_expiry
from portal.pipeline import ADVANCE, TRAIN, setup_of
from portal.polling import request_polling

INTERVAL = 2  # seconds

logger = logging.getLogger(__name__)


def _needs_training(corpus: Corpus) -> bool:
    """A training that failed or was cancelled is not repeated until the labels change again."""
    tried = TRAIN.jobs(corpus.pk).aggregate(last=Max(Coalesce("started", "finished")))["last"]
    return is_due(corpus, tried)


def _needs_revisit(corpus: Corpus) -> bool:
    """As after an upgrade that changed the analyser."""
    is_outdated = Cursor.objects.filter(corpus=corpus).exclude(setup=setup_of(corpus)).exists()
    last = ADVANCE.jobs(corpus.pk).order_by("pk").last() if is_outdated else None
    return last is not None and last.state == State.DONE


def tick() -> None:
    sweep()
    request_sending()
    request_polling()
    for corpus in Corpus.objects.all():
        request_expiry(corpus)
        embedding.request_if_behind(corpus)
        if _needs_revisit(corpus):
            ADVANCE.request(corpus.pk)
        elif corpus.jobs.filter(state__in=ACTIVE).exclude(queue=NETWORK).exists():
            continue
        elif _needs_training(corpus):
            with transaction.atomic():
                changelog.lock(corpus)
                model = published(corpus)
                TRAIN.request(
                    corpus.pk, options=model.options if model else {}, publish="unless worse"
                )
        elif published(corpus) and proposals.is_due(corpus):
            proposals.request(corpus)
    dispatch()


def run() -> NoReturn:
    while True:
        close_old_connections()
        try:
            tick()
        except DatabaseError as error:
            logger.error("The database cannot be reached: %s", error)
        time.sleep(INTERVAL)
