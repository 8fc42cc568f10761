"""Recurring groups of unfiled documents, proposed as new categories."""

from collections import defaultdict
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from catalog import rows
from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Cluster, Clustering, Kind
from catalog.clusters.outline import Outline
from catalog.corpus import order
from catalog.corpus.models import Corpus, Document
from catalog.jobs.models import Job
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.search.index import UNFILED

LOOKED_AT = 50  # of a cluster's documents
FEWEST, OCCASIONS = 5, 3  # documents, and separate events or days among them
KINSHIP = 0.15  # the model's mean confidence in a category, from which it is offered as the parent
# Unasked, it looks again after a day at the earliest, once the corpus has grown enough.
REST, GROWTH, MOST_WAITING, FEWEST_NEW = timedelta(days=1), 0.1, 5000, 100


class Proposal(NamedTuple):
    cluster: Cluster
    size: int
    parent: int | None
    examples: list[int]


def request(corpus: Corpus, user: Any = None) -> Job:
    return CLUSTER.request(
        corpus.pk, user, options={}, kind=Kind.UNFILED, scope={"category": UNFILED}
    )


def is_due(corpus: Corpus) -> bool:
    last = Clustering.objects.current(corpus, Kind.UNFILED)
    seen = last.sequence if last else 0
    if order.cursor_of(corpus).processed - seen < max(min(GROWTH * seen, MOST_WAITING), FEWEST_NEW):
        return False
    tried = CLUSTER.jobs(corpus.pk).filter(arguments__kind=Kind.UNFILED)
    return not tried.filter(created__gt=timezone.now() - REST).exists()


def parent_for(tree: Tree, documents: list[int]) -> int | None:
    """The deepest category that the model thinks of for these documents, short of filing them."""
    mass: dict[int, float] = defaultdict(float)
    for one in standings(tree, documents).values():
        known = [(pk, 1.0) for pk in one.categories] or [s[:2] for s in one.suggested[:1]]
        for category, confidence in known[:1]:
            for pk in tree.lineages.get(category, ()):
                mass[pk] += confidence
    likely = [pk for pk in mass if mass[pk] >= KINSHIP * len(documents) and pk in tree.active]
    if not likely:
        return None
    best = max(mass[pk] for pk in likely)
    return max(
        (pk for pk in likely if mass[pk] >= 0.8 * best), key=lambda pk: len(tree.lineages[pk])
    )


def proposals(outline: Outline, tree: Tree, most: int) -> list[Proposal]:
    """Largest first. One event, however much reported, makes no category."""
    found, tops = list[Proposal](), outline.children[None]
    for cluster in sorted(tops, key=lambda one: -outline.sizes[one.position]):
        if cluster.is_dismissed or len(found) == most or outline.sizes[cluster.position] < FEWEST:
            continue
        members = outline.typical(cluster.position, LOOKED_AT)
        standing = standings(tree, members)
        unfiled = [pk for pk in members if not standing[pk].categories]
        if len(unfiled) >= max(FEWEST, 0.7 * len(members)) and _recur(unfiled):
            size = outline.sizes[cluster.position]
            found.append(Proposal(cluster, size, parent_for(tree, unfiled), unfiled))
    return found


def _recur(documents: list[int]) -> bool:
    found = Document.objects.filter(pk__in=rows.among(documents))
    occasions = found.values_list("pk", "report__event", "published")
    events = {event or -pk for pk, event, _ in occasions}
    days = {published.date() if published else pk for pk, _, published in occasions}
    return min(len(events), len(days)) >= OCCASIONS
