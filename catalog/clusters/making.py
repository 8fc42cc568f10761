"""The job that clusters a sample of documents, and puts the rest in the nearest cluster."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog import rows
from catalog.clusters import placing, scopes, storing
from catalog.clusters.models import Clustering, Kind
from catalog.corpus import changelog, order
from catalog.jobs.queue import LONG, Task
from catalog.jobs.running import JobError, Run
from catalog.meaning import encoding
from catalog.taxonomy.tree import Tree
from engine.cluster.items import Item
from engine.cluster.settings import BadSetting, Settings
from engine.search.query import QueryError

CLUSTER = Task("catalog.clusters.making.make", gettext_noop("Cluster documents"), LONG, True)
KEPT = {Kind.WHOLE: 10, Kind.PART: 10, Kind.UNFILED: 2}  # parts are counted for each user


def make(
    run: Run,
    options: dict[str, Any],
    kind: str = Kind.WHOLE,
    scope: dict[str, Any] | None = None,
    title: str = "",
) -> None:
    from engine.cluster.clustering import cluster, sample

    if "clustering" in run.job.result:  # its worker died just after saving
        return
    corpus, scope = run.job.corpus, scope or {}
    for unfinished in corpus.clusterings.filter(is_ready=False):
        storing.remove(unfinished)
    settings, links = Settings.of(options), scopes.links(corpus)
    sequence, tree = order.cursor_of(corpus).processed, Tree(corpus)
    encoder = encoding.model_name() if encoding.is_on(corpus) else ""
    try:
        ids = scopes.matching(corpus, scope) if scope else scopes.originals(corpus, 0, sequence)
    except QueryError as error:
        raise JobError(str(error)) from None
    if not ids and kind != Kind.UNFILED:
        raise JobError(_("There are no documents to cluster."))
    run.report(done=0, total=2 * len(ids))

    def read(some: Sequence[int]) -> Iterator[list[Item]]:
        for chunk in rows.chunked(some):
            yield scopes.items(chunk, tree if settings.needs_categories else None, encoder)
            run.report(done=min(run.job.done + len(chunk), run.job.total))

    items = sample((item for chunk in read(ids) for item in chunk), settings, links)
    try:
        found = cluster(items, settings, links, encoder)
    except BadSetting as error:
        raise JobError(str(error)) from None
    fields = {"kind": kind, "scope": scope, "title": title, "options": settings.options()}
    made = Clustering(corpus=corpus, user=run.job.user, documents=len(ids), **fields)
    storing.keep(run, made, items, found)
    sampled = {item.id for item in items}
    if kind == Kind.WHOLE:  # a copy may have become an original meanwhile
        ids = scopes.originals(corpus, 0, sequence)
    rest = [pk for pk in ids if pk not in sampled]
    while not made.is_ready:
        for chunk in read(rest):
            places = placing.assign(made, chunk)
            with run.saving():
                placing.store(made, places, [item.id for item in chunk])
        with run.saving():
            changelog.lock(corpus)  # a batch now either sees this clustering or is in `rest`
            made.sequence = order.cursor_of(corpus).processed
            rest = scopes.originals(corpus, sequence, made.sequence) if kind == Kind.WHOLE else []
            sequence, made.is_ready = made.sequence, not rest
            made.save()
            run.report(result=_result(made) if made.is_ready else {})
    storing.prune(made, KEPT[Kind(kind)])


def _result(made: Clustering) -> dict[str, Any]:
    return {
        "clustering": made.pk,
        "method": made.options.get("method", "auto"),
        "documents": made.documents,
        "sampled": made.sampled,
        "clusters": made.clusters.filter(parent=None).count(),
        "outliers": made.placements.filter(leaf=None).count(),
    }
