"""Celery carries job ids to workers: over Redis, or through the data folder."""

import logging
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Thread
from typing import Any, NoReturn

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import worker_init, worker_ready
from django.conf import settings
from django.db import Error, connection
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from kombu.exceptions import OperationalError

from catalog import outages
from portal import pulse

RESEND = timedelta(seconds=3)  # after which a job that nobody has claimed is looked into
LONGEST = timedelta(minutes=5)  # after which it is sent again though its queue was never empty
POLLING = 0.05  # seconds
NICENESS = 10  # pages come first
PATIENT = 5  # more for the workers that nobody waits for

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
logger = logging.getLogger(__name__)
warnings.simplefilter("ignore", SecurityWarning)  # of running as root, which `serve` says once

app = Celery("galpi")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {"max_retries": 0, "socket_connect_timeout": pulse.PATIENCE}
else:
    _spool = settings.DATA_FOLDER / "spool"
    _spool.mkdir(exist_ok=True)
    _folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(_spool))
    app.conf.broker_transport = "portal.spool:Transport"
    app.conf.broker_transport_options = _folders | {"polling_interval": POLLING}


@app.task
def run_job(job_id: int) -> None:
    from catalog.jobs.running import Interrupted, run

    with suppress(Interrupted), surviving():
        run(job_id, is_patient=True)
        dispatch()


@contextmanager
def surviving() -> Iterator[None]:
    """For work that is tried again anyway: an outage is one line in the log."""
    try:
        yield
    except Exception as error:
        if not (cause := outages.cause(error)):
            raise
        logger.error("%s Work goes on when that is mended.", cause)


def dispatch() -> None:
    """Tell the workers of every job that can start. A second message does no harm."""
    from catalog.jobs.models import Job
    from catalog.jobs.queue import startable

    unclaimed = startable().filter(Q(sent=None) | Q(sent__lt=Now() - RESEND))
    jobs = list(unclaimed.values_list("pk", "queue", "sent"))
    try:
        # If a job still waits though its queue is empty, its message was lost.
        empty = {queue for queue in {queue for _, queue, sent in jobs if sent} if _is_empty(queue)}
        for pk, queue, sent in jobs:
            if not sent or queue in empty or sent < timezone.now() - LONGEST:
                run_job.apply_async([pk], queue=queue)
                Job.objects.filter(pk=pk).update(sent=Now())
    except (OperationalError, OSError) as error:
        cause = outages.cause(error.__cause__ or error) or f"The broker cannot be reached: {error}"
        logger.error("Jobs are waiting. %s", cause)


def _is_empty(queue: str) -> bool:
    with app.connection_for_write() as broker:
        try:
            return not broker.default_channel.queue_declare(queue).message_count
        except broker.connection_errors as error:
            raise OperationalError(error) from error


@worker_ready.connect
def show_life(**kwargs: Any) -> None:
    """A thread, as the main one may spend an hour in a job."""
    from catalog.jobs.holders import recover

    def beat() -> NoReturn:
        while True:
            for queue in app.amqp.queues.consume_from:
                pulse.beat(queue)
            with suppress(Error):  # the scheduler reports it
                recover()  # on a machine without a scheduler, too
            connection.close()
            time.sleep(pulse.INTERVAL)

    Thread(target=beat, daemon=True).start()


@worker_init.connect
def warm_up(**kwargs: Any) -> None:
    from catalog.jobs.queue import BULK, LONG, NETWORK
    from engine import warmup

    queues = set(app.amqp.queues.consume_from)
    os.nice(NICENESS + PATIENT * (queues <= {BULK, LONG}))
    if queues == {BULK}:
        warmup.warm_up_search()
    elif queues != {NETWORK}:  # its jobs need no engine
        warmup.warm_up()
