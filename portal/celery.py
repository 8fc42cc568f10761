"""Celery carries job ids to workers: over Redis, or through the data folder."""

import logging
import os
from datetime import timedelta
from typing import Any

from celery import Celery
from celery.signals import worker_init
from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

RESEND = timedelta(seconds=30)  # a message can be lost, and a second one does no harm
POLLING = 0.05  # seconds

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
logger = logging.getLogger(__name__)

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
else:
    _spool = settings.DATA_FOLDER / "spool"
    _spool.mkdir(exist_ok=True)
    _folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(_spool))
    app.conf.broker_transport = "portal.spool:Transport"
    app.conf.broker_transport_options = _folders | {"polling_interval": POLLING}


@app.task
def run_job(job_id: int) -> None:
    from catalog.jobs.running import run

    run(job_id)
    dispatch()


def dispatch() -> None:
    """Tell the workers of every job that can start."""
    from catalog.jobs.models import Job
    from catalog.jobs.queue import startable

    for job in startable().filter(Q(sent=None) | Q(sent__lt=Now() - RESEND)):
        try:
            run_job.apply_async([job.pk], queue=job.queue)
        except OperationalError as error:
            logger.error("The broker cannot be reached, so jobs are waiting: %s", error)
            return
        Job.objects.filter(pk=job.pk).update(sent=Now())


@worker_init.connect
def warm_up(**kwargs: Any) -> None:
    from catalog.jobs.queue import NETWORK

    if set(app.amqp.queues.consume_from) != {NETWORK}:  # its jobs need no engine
        from engine.warmup import warm_up

        warm_up()
