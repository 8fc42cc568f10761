"""Adding jobs, stopping them, and finding those that can start.

Jobs of one kind, corpus and lane run one at a time, oldest first.
"""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import translation
from django.utils.translation import gettext as _

from catalog.jobs.models import ACTIVE, Job, State, language_in_use

SHORT = "short"  # for work that people wait for; none of it holds the worker for long
BULK = "bulk"  # storing large files, and analysing their documents
LONG = "long"  # training and clustering
NETWORK = "network"
MOST_LAPSES = 3  # after that many, it is the job that kills its workers


@dataclass(frozen=True)
class Task:
    """A kind of job. `function` is the dotted path of a function of a `Run` and the arguments."""

    function: str
    title: str
    queue: str
    is_personal: bool = False  # its result may belong to whoever asked
    lane: str = ""

    def jobs(self, corpus_id: int) -> QuerySet[Job]:
        return Job.objects.filter(corpus_id=corpus_id, function=self.function)

    @transaction.atomic
    def request(self, corpus_id: int, user: Any = None, subject: str = "", **arguments: Any) -> Job:
        """Add a job, unless the same one is waiting already. A user's job speaks their language."""
        # The lock keeps a waiting job from starting before the caller's changes are committed.
        for job in self.jobs(corpus_id).filter(state=State.WAITING).select_for_update():
            if job.arguments == arguments and not (self.is_personal and job.user != user):
                return job
        kind = {name: getattr(self, name) for name in ("function", "title", "queue", "lane")}
        kind["language"] = language_in_use() if user else settings.LANGUAGE_CODE
        return Job.objects.create(
            corpus_id=corpus_id, user=user, subject=subject, arguments=arguments, **kind
        )

    def request_routinely(self, corpus_id: int) -> None:
        """For frequent work that a running job finds by itself. Only its latest row is kept."""
        if not self.jobs(corpus_id).filter(state__in=ACTIVE).exists():
            self.jobs(corpus_id).exclude(state__in=ACTIVE).delete()
            self.request(corpus_id)


def startable() -> QuerySet[Job]:
    """A short job may pass others of its kind in another lane, and is never passed."""
    is_earlier, is_in_lane = Q(pk__lt=OuterRef("pk")), Q(lane=OuterRef("lane"))
    in_the_way = Job.objects.filter(
        is_in_lane & (Q(state=State.RUNNING) | is_earlier) | Q(queue=SHORT) & is_earlier,
        state__in=ACTIVE,
        corpus=OuterRef("corpus"),
        function=OuterRef("function"),
    )
    return Job.objects.filter(~Exists(in_the_way), state=State.WAITING).order_by("pk")


def give_way(job: Job) -> bool:
    """Put a running job back behind those that wait for its worker, if any do. It then stops."""
    if not startable().filter(queue=job.queue, sent__isnull=False).exists():
        return False
    held = Job.objects.filter(pk=job.pk, holder=job.holder, state=State.RUNNING)
    held.update(state=State.WAITING, sent=None)
    return True


def cancel(jobs: QuerySet[Job]) -> None:
    """A running job stops when it next reports; what it has saved stays."""
    jobs.filter(state__in=ACTIVE).update(state=State.CANCELLED, finished=Now())


def resume(jobs: QuerySet[Job]) -> None:
    stopped = jobs.filter(state__in=(State.FAILED, State.CANCELLED))
    stopped.update(state=State.WAITING, error="", lapses=0, sent=None, finished=None)


def sweep() -> None:
    """Requeue the jobs whose workers have died."""
    lapsed = Job.objects.filter(state=State.RUNNING, lease_until__lt=Now())
    # Reading first keeps an idle portal from taking the write lock.
    for language in set(lapsed.values_list("language", flat=True)):
        with translation.override(language):
            error = _(
                "Its worker died several times at the same point, perhaps for lack of memory."
            )
        some = lapsed.filter(language=language)
        some.filter(lapses__gte=MOST_LAPSES).update(state=State.FAILED, finished=Now(), error=error)
        some.update(state=State.WAITING, sent=None, lapses=F("lapses") + 1)
