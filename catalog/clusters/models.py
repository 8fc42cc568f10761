from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import models

from catalog import rows
from catalog.corpus.models import Corpus, Document

OUTLIERS = -1  # as a leaf


class Kind(models.TextChoices):
    WHOLE = "whole"  # the latest is the corpus's own: new documents join it, and exports give it
    PART = "part"  # of a category, a period or a search; only its maker sees it
    UNFILED = "unfiled"  # from which new categories are proposed


class Clusterings(models.QuerySet["Clustering"]):
    def ready(self) -> "Clusterings":
        return self.filter(is_ready=True).order_by("-pk")

    def current(self, corpus: Corpus, kind: Kind = Kind.WHOLE) -> "Clustering | None":
        return self.ready().filter(corpus=corpus, kind=kind).first()

    def visible_to(self, user: Any) -> "Clusterings":
        return self.ready().filter(~models.Q(kind=Kind.PART) | models.Q(user__in=[user.pk]))

    def drop(self, documents: Iterable[int]) -> None:
        """Take documents out of these clusterings, in a transaction."""
        places = Placement.objects.filter(document__in=rows.among(documents))
        ours = set(self.values_list("pk", flat=True))
        found = [row for row in places.values_list("pk", "clustering", "leaf") if row[1] in ours]
        Size.add(Counter(row[1:] for row in found), -1)
        Placement.objects.filter(pk__in=rows.among(row[0] for row in found)).delete()


class Clustering(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="clusterings")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.TextField(blank=True)  # its scope in words
    scope = models.JSONField(default=dict)  # as a list's address has it: q, category, since…
    options = models.JSONField(default=dict)
    is_ready = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    sequence = models.BigIntegerField(default=0)  # how far the corpus had come
    documents = models.PositiveIntegerField(default=0)  # that it covered then, without copies
    sampled = models.PositiveIntegerField(default=0)  # of those; the rest went to the nearest
    silhouette = models.FloatField(null=True)
    joins = models.JSONField(default=list)  # the dendrogram of its top-level clusters

    objects = Clusterings.as_manager()

    def __str__(self) -> str:
        return f"clustering {self.pk}"

    def blob(self, part: str) -> str:
        return f"clustering-{self.pk}-{part}"


class Cluster(models.Model):
    clustering = models.ForeignKey(Clustering, models.CASCADE, related_name="clusters")
    position = models.PositiveIntegerField()  # in the engine's arrays
    parent = models.PositiveIntegerField(null=True)  # a position
    # The id that people see. It passes to the cluster's heir, with the two fields after it.
    number = models.PositiveIntegerField()
    given_name = models.CharField(max_length=200, blank=True)
    is_dismissed = models.BooleanField(default=False)  # as a proposed category
    found_name = models.TextField()
    language = models.CharField(max_length=8, blank=True)
    terms = models.JSONField(default=list)
    joins = models.JSONField(default=list)  # the dendrogram of its children
    x, y, radius = models.FloatField(), models.FloatField(), models.FloatField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.given_name or self.found_name


class Placement(models.Model):
    """A document's place in a clustering. Its copies share it."""

    clustering = models.ForeignKey(
        Clustering, models.CASCADE, related_name="placements", db_index=False
    )
    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    leaf = models.PositiveIntegerField(null=True)  # a cluster's position; null for an outlier
    closeness = models.FloatField()
    x, y = models.FloatField(), models.FloatField()
    is_sampled = models.BooleanField()  # it helped to make the clusters
    lot = models.BigIntegerField(db_default=0)  # by which even samples are drawn
    memberships = models.JSONField(null=True)  # {top-level cluster's number: degree}

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "clustering"], name="one_place")]
        indexes = [
            models.Index(fields=["clustering", "leaf", "closeness"]),
            models.Index(fields=["clustering", "leaf", "lot"]),
        ]

    def __str__(self) -> str:
        return f"document {self.document_id} in clustering {self.clustering_id}"


class Size(models.Model):
    """How many placements a leaf has. Counting a million of them would take longer than a page."""

    clustering = models.ForeignKey(Clustering, models.CASCADE, related_name="sizes", db_index=False)
    leaf = models.IntegerField()
    count = models.BigIntegerField(db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clustering", "leaf"], name="one_size")]

    def __str__(self) -> str:
        return str(self.count)

    @classmethod
    def add(cls, counts: Counter[Any], sign: int = 1) -> None:
        """Given by clustering and leaf."""
        changes = sorted(
            (pk, OUTLIERS if leaf is None else leaf, sign * count)
            for (pk, leaf), count in counts.items()
        )
        rows.add(cls, ["clustering", "leaf", "count"], changes)


class Pairing(models.Model):
    """An editor's word that two documents belong together, or apart. The lower id is first."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="pairings")
    first = models.ForeignKey(Document, models.CASCADE, related_name="+")
    second = models.ForeignKey(Document, models.CASCADE, related_name="+")
    is_together = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_pairing")]

    def __str__(self) -> str:
        return f"documents {self.first_id} and {self.second_id}"
