"""Telling at once that a job's process has died, where it used this data folder.

A process keeps a file locked while it holds a job, and the system frees the lock however the
process ends. Other machines learn of the death when the lease runs out.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db.models.functions import Now

from catalog.jobs.models import Job, State
from catalog.jobs.queue import sweep

FOLDER = settings.DATA_FOLDER / "holders"


@contextmanager
def holding() -> Iterator[UUID]:
    """Gives a new holder. After an error its file stays, as the job may still be in its name."""
    FOLDER.mkdir(exist_ok=True)
    holder = uuid4()
    with (draft := FOLDER / f"{holder}.new").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        path = draft.rename(draft.with_suffix(".lock"))  # so that nobody finds it unlocked
        yield holder
        path.unlink(missing_ok=True)


def recover() -> None:
    """Requeue the jobs of dead processes: of this machine's now, of others' after their lease."""
    running = Job.objects.filter(state=State.RUNNING)
    for path in FOLDER.glob("*.lock"):
        with suppress(FileNotFoundError, BlockingIOError), path.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            running.filter(holder=path.stem).update(lease_until=Now() - timedelta(seconds=1))
            path.unlink()
    sweep()
