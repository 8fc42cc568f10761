"""Documents, with the keys of the import and the export, under their imported ids."""

from collections import Counter
from typing import Any, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from ninja import Body, Query
from pydantic import BaseModel, ConfigDict, Field

from catalog.corpus.models import Corpus, Role
from catalog.export.rows import id_of, rows_of
from catalog.intake.direct import Outcome, store_rows
from catalog.rows import CHUNK, among
from catalog.search.finding import Finder
from catalog.topics import editing
from engine.search.index import after, all_of, having
from portal.api import bodies
from portal.api.access import ANYONE, EDITOR, Call, Token
from portal.api.errors import Problem
from portal.api.jobs import Job, advance
from portal.api.narrowing import Narrowing
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Given, Number, Reference, Text, one
from portal.changes import documents as changes
from portal.changes.labelling import open_to_labels
from portal.pipeline import FOLLOWERS

LARGEST_BATCH = 5000
IMPORTER = Token(Role.EDITOR, bodies.LARGEST)
EXAMPLE = {"id": "wire/1", "title": "Port strike ends", "text": "…", "published": "2026-03-04"}

router = Routes("Documents")


class Suggestion(BaseModel):
    category: str
    confidence: float


class Document(BaseModel):
    """Any other key is the document's own metadata."""

    model_config = ConfigDict(extra="allow")

    id: str | int
    title: str
    text: str
    published: str | None
    language: str | None
    source: str
    url: str
    categories: list[str] = Field(description="Where people put it.")
    rejected: list[str] = Field(description="Where people ruled it out.")
    complete: bool = Field(description="Its labels are all that apply.")
    filed: list[str] = Field(description="Where the model put it.")
    suggested: list[Suggestion]
    event: int | None
    topic: int | None
    novelty: float | None
    duplicate_of: str | int | None
    cluster: int | None
    bulletin: str | None


class Listing(Paging, Narrowing):
    event: Number | None = None


class Batch(Given):
    documents: list[dict[str, Any]] = Field(
        max_length=LARGEST_BATCH,
        description="Objects, each like a line of a JSON Lines import.",
        examples=[[EXAMPLE]],
    )


class Result(BaseModel):
    id: str | int | None
    status: Literal["added", "updated", "unchanged", "refused"]
    field: str | None
    message: str | None


class Stored(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    refused: int = 0
    results: list[Result] = Field(description="One for each document, in the order sent.")
    job: Job | None = Field(description="When it is done, they are filed and can be found.")


class Ids(Given):
    ids: list[Reference] = Field(max_length=CHUNK)


class Deleted(BaseModel):
    deleted: int
    missing: list[str | int]


def described(corpus: Corpus, ids: list[int]) -> dict[int, dict[str, Any]]:
    """In the order given, less those that have just been deleted."""
    keys = dict(corpus.documents.filter(pk__in=among(ids)).values_list("pk", "key"))
    found = {str(row["id"]): row for row in rows_of(corpus, ids)}
    return {pk: found[keys[pk]] for pk in ids if keys.get(pk) in found}


def _store(request: Call, rows: list[Any]) -> tuple[list[Outcome], Any]:
    outcomes = store_rows(
        request.corpus, _("API, from %s") % request.user, rows, followers=FOLLOWERS
    )
    is_changed = any(outcome.status in ("added", "updated") for outcome in outcomes)
    return outcomes, advance(request) if is_changed else None


def _result(row: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    return {
        "id": row["id"] if type(row.get("id")) is int else outcome.key or None,
        "status": outcome.status,
        "field": outcome.field or None,
        "message": outcome.cause or None,
    }


@router.get("/documents", auth=ANYONE, response=Page[Document])
def list_documents(request: Call, given: Query[Listing]) -> Any:
    """In the order of their arrival, copies included, however many there are."""
    corpus, documents = request.corpus, request.corpus.documents.only("pk", "corpus")
    if given.model_fields_set - set(Paging.model_fields):
        finder = Finder(corpus)
        wanted = [given.query(finder), *map(after, given.position(request))]
        if given.event is not None:
            event = editing.current(one(corpus.events, "event", pk=given.event))
            wanted.append(having("event", event.pk))
        first = finder.reader.ids(all_of(wanted), given.limit + 1, "first stored")
        documents = documents.filter(pk__in=among(first))
    found, cursor = given.ordered(request, documents, "pk")
    return {"items": [*described(corpus, [row.pk for row in found]).values()], "next": cursor}


@router.post("/documents", auth=IMPORTER, response=Stored)
def add_documents(request: Call, batch: Batch) -> Any:
    """Add or update up to 5,000, in up to 64 MB. The good ones go in whatever the others are."""
    outcomes, job = _store(request, batch.documents)
    results = list(map(_result, batch.documents, outcomes))
    return {**Counter(found.status for found in outcomes), "results": results, "job": job}


@router.get("/documents/{path:id}", auth=ANYONE, response=Document)
def get_document(request: Call, id: Text) -> Any:
    pk = one(request.corpus.documents.only("pk", "corpus"), "id", key=id).pk
    if found := described(request.corpus, [pk]).get(pk):
        return found
    raise Problem("id", "It has just been deleted.", 404)


@router.patch("/documents/{path:id}", auth=IMPORTER, response=Document)
def update_document(request: Call, id: Text, fields: Body[dict[str, Any]]) -> Any:
    """Only the keys that are given change."""
    found = one(request.corpus.documents.defer("text"), "id", key=id)
    if str(fields.get("id", id)) != id:
        raise Problem("id", "A document's id cannot change.")
    row = fields | {"id": id_of(found.key, found.key_is_number)}
    with transaction.atomic():
        if fields.keys() & {"categories", "rejected"}:
            open_to_labels(found, is_emptied=fields.get("categories") == [])
        (outcome,), _job = _store(request, [row])
        if outcome.status == "refused":
            raise Problem(outcome.field or None, f"Not changed: {outcome.cause}.")
    return get_document(request, id)


@router.delete("/documents/{path:id}", auth=EDITOR, response={204: None})
def delete_document(request: Call, id: Text) -> None:
    """For good."""
    changes.delete(request.corpus, [one(request.corpus.documents.defer("text"), "id", key=id).pk])


@router.post("/deletions", auth=EDITOR, response=Deleted)
def delete_documents(request: Call, given: Ids) -> Any:
    """For good. An id that is not there is reported, so the call can be repeated."""
    known = request.corpus.documents.filter(key__in=list(map(str, given.ids)))
    found = dict(known.values_list("key", "pk"))
    missing = [key for key in given.ids if str(key) not in found]
    return {"deleted": changes.delete(request.corpus, found.values()), "missing": missing}
