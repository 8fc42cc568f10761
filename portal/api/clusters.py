"""Clusterings, their clusters, and the documents in those."""

from datetime import datetime
from typing import Any

from ninja import Query
from pydantic import BaseModel, ConfigDict, Field

from catalog.clusters import models, starting
from catalog.clusters.making import CLUSTER
from catalog.clusters.outline import Outline
from catalog.search.finding import Finder
from engine.cluster.settings import BadSetting, Settings, all_options
from portal.api.access import ANYONE, READER, Call
from portal.api.documents import Document, described
from portal.api.errors import Problem, blaming
from portal.api.jobs import Job
from portal.api.narrowing import Narrowing
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Given, Number, example, one, options_model
from portal.celery import dispatch

ClusteringOptions = options_model("ClusteringOptions", all_options())

router = Routes("Clusters")


class NewClustering(Given, Narrowing):
    model_config = example(q="port", options={"clusters": 4})

    options: ClusteringOptions = Field(default_factory=ClusteringOptions)  # type: ignore[valid-type]


class Clustering(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    kind: models.Kind
    title: str
    scope: dict[str, Any]
    options: dict[str, Any]
    created: datetime
    documents: int


class Cluster(BaseModel):
    id: int = Field(description="At the top level, a document's `cluster`.")
    parent: int | None
    name: str
    terms: list[str]
    size: int = Field(description="Without copies.")


def _visible(request: Call) -> Any:
    return models.Clustering.objects.visible_to(request.user).filter(corpus=request.corpus)


@router.get("/clusterings", auth=ANYONE, response=Page[Clustering])
def list_clusterings(request: Call, paging: Query[Paging]) -> Any:
    """The latest first: the corpus's own, and yours of a part."""
    listed = _visible(request).exclude(kind=models.Kind.UNFILED)
    found, cursor = paging.ordered(request, listed, "-pk")
    return {"items": found, "next": cursor}


@router.post("/clusterings", auth=READER, response={202: Job})
def start_clustering(request: Call, given: NewClustering) -> Any:
    """Of what the fields narrow the corpus to. Only editors cluster the whole."""
    finder = Finder(request.corpus)
    given.query(finder)  # a bad query is refused now, not by the job
    scope = given.scope(finder)
    with blaming("options", BadSetting):
        options = Settings.of(given.model_dump()["options"]).options()
    if not starting.may_start(request.user, request.corpus, scope):
        raise Problem(None, "Only editors cluster the whole corpus. Narrow it, as with q.", 403)
    title = starting.title_of(scope, finder.tree)
    job = starting.start(request.user, request.corpus, options, scope, title)
    dispatch()
    return job


@router.get("/clustering-jobs/{job}", auth=READER, response=Job)
def await_clustering(request: Call, job: Number) -> Any:
    """When it is done, its result names the clustering. Unlike other jobs, readers can see it."""
    return one(starting.watchable(request.user, CLUSTER.jobs(request.corpus.pk)), "job", pk=job)


@router.get("/clusterings/{clustering}/clusters", auth=ANYONE, response=Page[Cluster])
def list_clusters(request: Call, clustering: Number, paging: Query[Paging]) -> Any:
    outline = Outline(one(_visible(request), "clustering", pk=clustering))
    filled = outline.clustering.clusters.filter(
        position__in=[at for at in outline.sizes if at is not None]
    )
    found, cursor = paging.ordered(request, filled, "position")
    items = [
        {
            "id": cluster.number,
            "parent": None if cluster.parent is None else outline.clusters[cluster.parent].number,
            "name": str(cluster),
            "terms": cluster.terms,
            "size": outline.sizes[cluster.position],
        }
        for cluster in found
    ]
    return {"items": items, "next": cursor}


@router.get(
    "/clusterings/{clustering}/clusters/{cluster}/documents", auth=ANYONE, response=Page[Document]
)
def list_members(request: Call, clustering: Number, cluster: Number, paging: Query[Paging]) -> Any:
    """The most typical first, copies folded."""
    outline = Outline(one(_visible(request), "clustering", pk=clustering))
    members = outline.members(one(outline.clustering.clusters, "cluster", number=cluster).position)
    found, cursor = paging.ordered(request, members, "-closeness", "-pk")
    rows = described(request.corpus, [place.document_id for place in found])
    return {"items": list(rows.values()), "next": cursor}
