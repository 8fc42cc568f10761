"""The job that undoes an import, and then has the pipeline catch up."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop

from catalog.corpus.models import Import
from catalog.jobs.models import Job
from catalog.jobs.queue import LONG, Task
from catalog.jobs.running import Run
from portal.changes import imports
from portal.pipeline import ADVANCE

UNDO = Task("portal.undoing.run_undo", gettext_noop("Undo the import of"), LONG)


@transaction.atomic
def start_undo(job: Job, user: Any = None) -> Job:
    """Of an import's job. Raises `CannotUndo`."""
    imports.check(job)
    Import.objects.filter(pk=job.arguments["origin"]).update(is_undone=True)
    return UNDO.request(job.corpus_id, user, job.subject, origin=job.arguments["origin"])


def run_undo(run: Run, origin: int) -> None:
    imports.take_back(run, Import.objects.get(pk=origin))
    ADVANCE.request(run.job.corpus_id)
