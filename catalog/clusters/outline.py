"""A stored clustering in memory: its tree, its sizes and its typical documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, reduce
from operator import or_
from typing import Any

from django.db.models import Q, QuerySet

from catalog import rows
from catalog.clusters.models import OUTLIERS, Cluster, Clustering, Placement
from engine.cluster.heirs import lineage
from engine.lots import LOTS


class Outline:
    """Clusters are known by position here; None stands for the whole, above the top level."""

    def __init__(self, clustering: Clustering) -> None:
        self.clustering = clustering
        self.clusters = {one.position: one for one in clustering.clusters.all()}
        self.parents = {at: one.parent for at, one in self.clusters.items()}
        self.children: dict[int | None, list[Cluster]] = defaultdict(list)
        for one in self.clusters.values():
            self.children[one.parent].append(one)

    def lineage(self, position: int | None) -> list[Cluster]:
        """From the top-level cluster down."""
        return [self.clusters[at] for at in lineage(position, self.parents)][::-1]

    def leaves(self, position: int | None) -> list[int]:
        below = [at for child in self.children[position] for at in self.leaves(child.position)]
        return below or ([] if position is None else [position])

    @cached_property
    def sizes(self) -> Counter[int | None]:
        """Under None, the outliers."""
        sizes = Counter[int | None]()
        for stored, count in self.clustering.sizes.filter(count__gt=0).values_list("leaf", "count"):
            leaf = None if stored == OUTLIERS else stored
            sizes.update(dict.fromkeys([leaf, *lineage(leaf, self.parents)], count))
        return sizes

    @property
    def total(self) -> int:
        return self.sizes[None] + sum(self.sizes[one.position] for one in self.children[None])

    def filled(self, position: int | None) -> list[Cluster]:
        """Its children, largest first, less those whose documents have all been deleted."""
        found = (one for one in self.children[position] if self.sizes[one.position])
        return sorted(found, key=lambda one: -self.sizes[one.position])

    def members(self, position: int | None) -> QuerySet[Placement]:
        """The most typical first."""
        own = self.clustering.placements.filter(leaf__in=rows.among(self.leaves(position)))
        return own.order_by("-closeness", "-pk")

    def sample(self, position: int | None, share: float) -> QuerySet[Placement]:
        return self.members(position).filter(lot__lt=share * LOTS).order_by()

    def closest(self, leaves: list[int], most: int) -> list[list[int]]:
        """For each leaf, its most typical documents. A subquery apiece reads only those."""
        tops = [Q(pk__in=self.members(at).values("pk")[:most]) for at in leaves]
        found: dict[int | None, list[int]] = {at: [] for at in leaves}
        chosen = Placement.objects.filter(reduce(or_, tops, Q(pk__in=[])))
        for leaf, pk in chosen.order_by("-closeness", "-pk").values_list("leaf", "document"):
            found[leaf].append(pk)
        return [found[at] for at in leaves]

    def typical(self, position: int | None, most: int) -> list[int]:
        """Documents from its largest leaves in turn."""
        leaves = sorted(self.leaves(position), key=lambda at: -self.sizes[at])[:most]
        share = -(-most // max(len(leaves), 1))
        ranked = self.closest(leaves, share)
        return [some[at] for at in range(share) for some in ranked if at < len(some)][:most]

    def exported(self, documents: Iterable[int]) -> dict[int, dict[str, Any]]:
        """An export's keys for those of the documents that have a place."""
        found = self.clustering.placements.filter(document__in=rows.among(documents))
        return {
            pk: {"cluster": None if leaf is None else self.lineage(leaf)[0].number}
            | ({"memberships": memberships} if memberships else {})
            for pk, leaf, memberships in found.values_list("document", "leaf", "memberships")
        }
