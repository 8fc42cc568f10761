"""How the installation is doing: a page for its administrators, and /healthz for monitors."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import Error, connection
from django.db.models import Count, F, Min, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from catalog.corpus.access import runs_the_site
from catalog.corpus.models import Cursor
from catalog.jobs.models import ACTIVE, Job, State
from catalog.jobs.queue import BULK, LONG, NETWORK, SHORT
from portal import pulse

ROLES = {
    SHORT: _("Filing new documents"),
    BULK: _("Large imports, and analysis"),
    LONG: _("Long jobs, such as training"),
    NETWORK: _("Feeds and alerts"),
    pulse.SCHEDULER: _("Scheduler"),
}
LEAST_ROOM = 20 << 20  # bytes; with less, a batch may not fit
SHOWN = 20  # corpora that are behind, and jobs in trouble


@dataclass
class Crew:
    """The processes of one role, and the jobs of their queue."""

    role: str
    signs: list[pulse.Sign]
    running: int = 0
    waiting: int = 0
    oldest: datetime | None = None  # of those that wait

    @property
    def title(self) -> Any:
        return ROLES.get(self.role, self.role)

    @property
    def alive(self) -> int:
        return sum(sign.is_fresh for sign in self.signs)

    @property
    def machines(self) -> list[str]:
        return sorted({sign.machine for sign in self.signs if sign.is_fresh})

    @property
    def seen(self) -> datetime | None:
        return max((sign.seen for sign in self.signs), default=None)


def _crews(signs: list[pulse.Sign] | None) -> dict[str, Crew]:
    waits = Q(state=State.WAITING)
    counted = (
        Job.objects.filter(state__in=ACTIVE)
        .values("queue")
        .annotate(running=Count("pk", ~waits), waiting=Count("pk", waits))
        .annotate(oldest=Min("created", filter=waits))
    )
    jobs: dict[str, Any] = {row["queue"]: row for row in counted}
    crews = {}
    for role in ROLES | jobs:
        figures = {name: value for name, value in jobs.get(role, {}).items() if name != "queue"}
        crews[role] = Crew(role, [sign for sign in signs or () if sign.role == role], **figures)
    return crews


def _has_room() -> bool:
    return shutil.disk_usage(settings.DATA_FOLDER).free >= LEAST_ROOM


def _seconds_since(moment: datetime | None) -> int | None:
    return max(0, int((timezone.now() - moment).total_seconds())) if moment else None


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Public, so it names no corpus or machine and counts no documents."""
    signs = pulse.signs()
    local = {"broker": "down" if signs is None else "ok", "disk": "ok" if _has_room() else "full"}
    try:
        crews = _crews(signs)
    except Error:
        return JsonResponse({"status": "down", "database": "down", **local}, status=503)
    life = {
        role: {"alive": crew.alive, "last_seen": _seconds_since(crew.seen)}
        for role, crew in crews.items()
    }
    backlog = {
        role: {
            "running": crew.running,
            "waiting": crew.waiting,
            "longest_wait": _seconds_since(crew.oldest),
        }
        for role, crew in crews.items()
        if role != pulse.SCHEDULER
    }
    verdict = "ok" if _has_room() and all(crew.alive for crew in crews.values()) else "degraded"
    parts = {"scheduler": life.pop(pulse.SCHEDULER), "workers": life, "backlog": backlog}
    return JsonResponse({"status": verdict, "database": "ok", **local, **parts})


@never_cache
@login_required
def status(request: HttpRequest) -> HttpResponse:
    if not runs_the_site(request.user):
        raise PermissionDenied
    signs = pulse.signs()
    crews = _crews(signs)
    cursors = Cursor.objects.annotate(new=F("admitted") - F("processed")).select_related("corpus")
    troubled = Job.objects.filter(state__in=(State.WAITING, State.FAILED)).exclude(error="")
    context = {
        "database": connection.display_name,
        "has_redis": bool(settings.REDIS_URL),
        "has_broker": signs is not None,
        "disk": shutil.disk_usage(settings.DATA_FOLDER),
        "has_room": _has_room(),
        "crews": [(crew, _seconds_since(crew.seen)) for crew in crews.values()],
        "missing": [crew.title for crew in crews.values() if not crew.alive],
        "behind": cursors.exclude(new=0, stale=0).order_by("-new", "-stale")[:SHOWN],
        "troubled": troubled.select_related("corpus").defer("result").order_by("-pk")[:SHOWN],
    }
    return render(request, "status/status.html", context)
