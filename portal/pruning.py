"""Deleting the rows of jobs that nobody needs any more."""

from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from catalog.filing.comparing import COMPARE
from catalog.jobs.models import ACTIVE, Job, State
from catalog.jobs.queue import SHORT
from catalog.rows import CHUNK, among

ROUTINE = timedelta(hours=1)  # each arrival adds a short job, which its sender may be watching
KEPT = timedelta(days=30)


def prune_jobs() -> None:
    """An import is undone from its job, a comparison is its job's result, and the scheduler reads
    the latest job of each kind. So those stay."""
    now = timezone.now()
    is_routine = Q(queue=SHORT, state=State.DONE, finished__lt=now - ROUTINE)
    latest = Job.objects.values("corpus", "function").annotate(last=Max("pk")).values("last")
    is_needed = Q(arguments__has_key="origin") | Q(function=COMPARE.function) | Q(pk__in=latest)
    old = Job.objects.filter(is_routine | Q(finished__lt=now - KEPT)).exclude(state__in=ACTIVE)
    while ids := list(old.exclude(is_needed).values_list("pk", flat=True)[:CHUNK]):
        old.filter(pk__in=among(ids)).delete()
