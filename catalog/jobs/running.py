"""Running a job under a lease."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import DatabaseError, Error, IntegrityError, connection, transaction
from django.db.models.functions import Now
from django.utils import translation
from django.utils.module_loading import import_string

from catalog import outages
from catalog.jobs.holders import holding, recover
from catalog.jobs.models import Job, State
from catalog.jobs.queue import BULK, LONG, startable

LEASE = timedelta(seconds=20)
RENEWAL = 4  # seconds
GRACE = 2  # seconds in which a cancelled job may come to its next report
RETRY = 1  # seconds between attempts on a database that is away
POLL = 0.1  # seconds between looks at a job that another process runs

Watcher = Callable[[Job], None]
logger = logging.getLogger(__name__)


class JobError(Exception):
    """A failure that the user can mend, in one sentence."""


class Interrupted(JobError):
    """An outage has cut the job short. It waits, and goes on from its last save."""


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Run:
    """One worker's hold on a job."""

    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self.job, self._watcher = job, watcher
        self._held = Job.objects.filter(pk=job.pk, holder=job.holder, state=State.RUNNING)

    def report(self, **fields: Any) -> None:
        """Store progress (`done`, `total`, `result`), or raise `Stopped`."""
        if not self._held.update(lease_until=Now() + LEASE, **fields):
            raise Stopped
        vars(self.job).update(fields)
        if self._watcher:
            self._watcher(self.job)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that commits only while this worker holds the job."""
        with transaction.atomic():
            self.report(lapses=0)
            yield
            self.report()

    def _renew(self, over: threading.Event, may_exit: bool) -> None:
        """Nothing interrupts a kernel, so a worker that is stuck in one leaves, and is replaced."""
        while not over.wait(RENEWAL):
            with suppress(DatabaseError):  # the next beat tries again
                is_held = self._held.update(lease_until=Now() + LEASE)
                if may_exit and not is_held and not over.wait(GRACE):
                    os._exit(0)
            connection.close()

    def execute(self, is_patient: bool) -> None:
        over = threading.Event()
        may_exit = is_patient and self.job.queue in (BULK, LONG)
        threading.Thread(target=self._renew, args=[over, may_exit], daemon=True).start()
        end = partial(self._end, is_patient)
        try:
            with translation.override(self.job.language):
                import_string(self.job.function)(self, **self.job.arguments)
        except Stopped:
            pass
        except Interrupted as error:  # in a job that this one was running
            end(state=State.WAITING, sent=Now(), error=str(error))
            raise
        except JobError as error:
            end(state=State.FAILED, finished=Now(), error=str(error))
        except Exception as error:
            if cause := outages.cause(error):
                if is_patient:  # a command says it as it exits
                    logger.error("%s “%s” waits, and loses nothing.", cause, self.job)
                with translation.override(self.job.language):
                    end(state=State.WAITING, sent=Now(), error=outages.cause(error))
                raise Interrupted(cause) from error
            logger.exception("Job %s failed", self.job.pk)
            end(state=State.FAILED, finished=Now(), error=f"{error!r}"[:2000])
        except BaseException:  # Ctrl-C: whoever comes next goes on from the last save
            self._held.update(state=State.WAITING, sent=None)
            raise
        else:
            end(state=State.DONE, finished=Now())
        finally:
            over.set()

    def _end(self, is_patient: bool, **fields: Any) -> None:
        """A worker sits an outage out, so that it does not count against the job as a death."""
        while True:
            try:
                if not connection.in_atomic_block:
                    connection.close_if_unusable_or_obsolete()
                self._held.update(**fields)
                return
            except Error as error:
                if not (cause := outages.cause(error)):
                    raise
                if not is_patient:
                    raise Interrupted(cause) from error
            time.sleep(RETRY)


def run(job_id: int, watcher: Watcher | None = None, is_patient: bool = False) -> bool:
    """Run a job if it can be claimed now, and say whether it could. Raises `Interrupted`."""
    if not startable().filter(pk=job_id).exists():
        return False
    with holding() as holder:
        with suppress(IntegrityError), transaction.atomic():  # another of its kind has just started
            Job.objects.filter(pk=job_id, state=State.WAITING).update(
                state=State.RUNNING,
                holder=holder,
                lease_until=Now() + LEASE,
                started=Now(),
                error="",
            )
        if job := Job.objects.filter(pk=job_id, holder=holder).first():
            Run(job, watcher).execute(is_patient)
    return job is not None


def finish(job: Job, watcher: Watcher | None = None) -> Job:
    """Run a job and those in its way in this process, or wait while another process does."""
    same_kind = startable().filter(corpus_id=job.corpus_id, function=job.function)
    while True:
        job.refresh_from_db()
        if watcher:
            watcher(job)
        if not job.is_active:
            return job
        recover()
        first = same_kind.first()
        if not (first and run(first.pk, watcher)):
            time.sleep(POLL)
