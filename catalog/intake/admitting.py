"""The end of an import: its documents get their places in the pipeline, a part at a time."""

import time
from collections.abc import Callable
from itertools import takewhile

from catalog.corpus import changelog, order
from catalog.corpus.models import Document, Import, Revision
from catalog.jobs.models import ACTIVE, State
from catalog.jobs.running import Run
from catalog.rows import among

NUMBERING = "numbering"  # in a job's result until that is over, with the undated documents' day
PAUSE = 0.1  # seconds between parts, which is how often a waiting writer tries SQLite's lock


def _own(run: Run, origin: Import) -> list[int] | None:
    """If it has passed another import: its documents, and those of the files sent with it.

    Otherwise it takes all that wait.
    """
    imports = origin.corpus.jobs.filter(function=run.job.function, pk__lt=run.job.pk)
    if not imports.filter(state__in=ACTIVE).exists():
        return None
    earlier = imports.filter(user=run.job.user, state=State.DONE).order_by("-pk").iterator()
    with_it = takewhile(lambda job: job.arguments.get("more_follow"), earlier)
    origins = among([origin.pk, *(job.arguments["origin"] for job in with_it)])
    added = Document.objects.filter(origin__in=origins).values_list("pk", flat=True)
    return [*added, *Revision.objects.filter(origin__in=origins).values_list("document", flat=True)]


def admit(run: Run, origin: Import, then: Callable[[], object]) -> None:
    line, result = order.Line.of(origin.corpus, _own(run, origin)), dict(run.job.result)
    if (day := result.pop(NUMBERING)) is not None:  # the documents that gave it may have left
        line.usual_day = day
    while True:
        with run.saving():
            changelog.lock(origin.corpus)
            line.admit_part(origin)
            then()
            run.report(result=result | {NUMBERING: line.usual_day} if line.ids else result)
        if not line.ids:
            return
        time.sleep(PAUSE)
