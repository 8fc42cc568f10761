"""Storing what the engine has found, as the heir of earlier clusterings."""

from typing import TYPE_CHECKING, Any

from django.db.models import Max

from catalog import rows
from catalog.clusters import placing, scopes
from catalog.clusters.models import Cluster, Clustering, Kind, Placement
from catalog.corpus import blobs
from catalog.jobs.running import Run
from engine.cluster.heirs import survivors
from engine.cluster.items import Item

if TYPE_CHECKING:
    from engine.cluster.clustering import Clustering as Found
    from engine.cluster.maps import Map

FAINTEST = 0.001  # a smaller degree of membership is not stored


def rivals(made: Clustering) -> Any:
    same = Clustering.objects.ready().filter(corpus=made.corpus, kind=made.kind)
    return same.filter(user=made.user) if made.kind == Kind.PART else same


def keep(run: Run, made: Clustering, items: list[Item], found: "Found") -> None:
    """Store the clusters and the sample's places."""
    import numpy as np

    from engine.cluster.maps import Map, families, joins
    from engine.cluster.tree import tops
    from engine.evaluate.clusters import silhouette

    centroids, parents = found.model.centroids, found.parents
    chart = Map.of(centroids, parents, found.leaves, found.closeness)
    trees = {parent: joins(centroids[children]) for parent, children in families(parents).items()}
    clusters = _described(items, found, chart, trees)
    places = [
        one._replace(is_sampled=True) for one in placing.places(items, found, found.model, chart)
    ]
    _inherit(made, clusters, {one.document: one.leaf for one in places})
    made.sampled, made.joins = len(items), trees.get(-1, [])
    made.silhouette = (
        silhouette(found.vectors, np.append(tops(parents), -1)[found.leaves]) if clusters else None
    )
    if found.memberships is not None:
        places = [
            one._replace(
                memberships={
                    clusters[at].number: round(d, 4) for at, d in enumerate(row) if d >= FAINTEST
                }
                or None
            )
            for one, row in zip(places, found.memberships.tolist(), strict=True)
        ]
    with run.saving():
        made.save()
        for one in clusters:
            one.clustering = made
        Cluster.objects.bulk_create(clusters)
        for part, content in zip(placing.PARTS, (found.model.dump(), chart.dump()), strict=True):
            blobs.write(made.corpus, made.blob(part), content)
    for chunk in rows.chunked(places):
        with run.saving():
            placing.store(made, chunk, [one.document for one in chunk])


def _described(
    items: list[Item], found: "Found", chart: "Map", trees: dict[int, Any]
) -> list[Cluster]:
    from engine.cluster.naming.mixed import name_mixed_clusters
    from engine.cluster.naming.names import name_clusters

    names = (name_mixed_clusters if found.model.is_by_meaning else name_clusters)(
        [item.tokens for item in items],
        found.leaves,
        found.parents,
        found.closeness,
        lambda positions: scopes.texts([items[at].id for at in positions]),
    )
    columns = names, found.parents.tolist(), chart.centres.tolist(), chart.radii.tolist()
    return [
        Cluster(
            position=at,
            parent=parent if parent >= 0 else None,
            found_name=name.text,
            language=name.language,
            terms=name.terms,
            joins=trees.get(at, []),
            x=centre.real,
            y=centre.imag,
            radius=radius,
        )
        for at, (name, parent, centre, radius) in enumerate(zip(*columns, strict=True))
    ]


def _inherit(made: Clustering, clusters: list[Cluster], leaves: dict[int, int | None]) -> None:
    """Give surviving clusters their numbers and people's names, also across a trial in between.

    Documents that merely joined the nearest cluster have no say: they may be a new theme.
    """
    parents, claims, taken = {one.position: one.parent for one in clusters}, [], set()
    for earlier in rivals(made).filter(scope=made.scope):
        old = {one.position: one for one in earlier.clusters.all()}
        before = earlier.placements.filter(is_sampled=True).values_list("document", "leaf")
        shared = ((leaf, leaves[pk]) for pk, leaf in before if pk in leaves)
        found = survivors(shared, {at: one.parent for at, one in old.items()}, parents)
        claims += [(found[a, b], old[a], clusters[b]) for a, b in sorted(found)]
    for _, former, heir in sorted(claims, key=lambda claim: -claim[0]):
        if not heir.number and former.number not in taken:
            taken.add(former.number)
            for field in ("number", "given_name", "is_dismissed"):
                setattr(heir, field, getattr(former, field))
    known = Cluster.objects.filter(clustering__corpus=made.corpus)
    last = known.aggregate(last=Max("number", default=0))["last"]
    for number, one in enumerate((one for one in clusters if not one.number), last + 1):
        one.number = number


def prune(made: Clustering, kept: int) -> None:
    """Beyond the newest few, one stays only as the last to hold a name that somebody gave."""
    held = set[int]()
    for age, one in enumerate(rivals(made)):
        named = set(one.clusters.exclude(given_name="").values_list("number", flat=True))
        if age >= kept and named <= held:
            remove(one)
        held |= named


def remove(clustering: Clustering) -> None:
    """A chunk at a time, so that other writers get their turn. The next job finishes it."""
    Clustering.objects.filter(pk=clustering.pk).update(is_ready=False)
    while ids := list(clustering.placements.values_list("pk", flat=True)[: rows.CHUNK]):
        Placement.objects.filter(pk__in=rows.among(ids)).delete()
    for part in placing.PARTS:
        blobs.delete(clustering.corpus, clustering.blob(part))
    clustering.delete()
