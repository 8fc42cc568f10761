"""The end of an import: its documents get their places in the pipeline, a part at a time."""

import time
from collections.abc import Callable

from catalog.corpus import changelog, order
from catalog.corpus.models import Import
from catalog.jobs.models import ACTIVE
from catalog.jobs.running import Run

NUMBERING = "numbering"  # in a job's result until that is over, with the undated documents' day
PAUSE = 0.1  # seconds between parts, which is how often a waiting writer tries SQLite's lock


def _own(run: Run, origin: Import) -> list[int] | None:
    """The documents of an import that has passed another. Otherwise it takes all that wait."""
    others = origin.corpus.jobs.filter(function=run.job.function, state__in=ACTIVE)
    if not others.filter(pk__lt=run.job.pk).exists():
        return None
    added = origin.documents.values_list("pk", flat=True)
    return [*added, *origin.revisions.values_list("document", flat=True)]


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
