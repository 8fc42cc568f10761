"""Asking for a clustering of a corpus, or of the part that a scope narrows it to."""

from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Kind
from catalog.corpus.access import has_role, runs_the_site
from catalog.corpus.models import Corpus, Role
from catalog.jobs import queue
from catalog.jobs.models import Job, State
from catalog.taxonomy.tree import Tree

Scope = dict[str, Any]


def may_start(user: Any, corpus: Corpus, scope: Scope) -> bool:
    return bool(scope) or has_role(user, corpus, Role.EDITOR)


def watchable(user: Any, jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Without the clusterings that others have asked for, for themselves."""
    # Where the key is missing, the comparison alone would be null, and so would its opposite.
    is_personal = Q(arguments__has_key="kind", arguments__kind=Kind.PART)
    return jobs if runs_the_site(user) else jobs.filter(~is_personal | Q(user=user.pk))


def title_of(scope: Scope, tree: Tree, language_name: Callable[[str], str] = str) -> str:
    period = f"{scope.get('since', '')} – {scope.get('until', '')}".strip()
    parts: list[Any] = [
        scope.get("q"),
        "category" in scope
        and tree.paths.get(scope["category"], "?" if scope["category"] else _("Not filed")),
        "topic" in scope and _("One topic"),
        scope.get("source"),
        "language" in scope and language_name(scope["language"]),
        period != "–" and period,
    ]
    return ", ".join(filter(None, parts))[:300]


def start(user: Any, corpus: Corpus, options: dict[str, Any], scope: Scope, title: str) -> Job:
    """A reader has one part in the queue at a time."""
    if not scope:
        return CLUSTER.request(corpus.pk, user, options=options)
    own = CLUSTER.jobs(corpus.pk).filter(user=user, arguments__kind=Kind.PART)
    queue.cancel(own.filter(state=State.WAITING))
    return CLUSTER.request(
        corpus.pk, user, options=options, kind=Kind.PART, scope=scope, title=title
    )
