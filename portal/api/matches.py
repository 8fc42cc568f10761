"""What a profile has delivered, and its owner's votes."""

from typing import Any, Literal

from django.db.models import F
from ninja import Query
from pydantic import BaseModel, Field

from catalog.export.rows import id_of
from portal.api.access import READER, Call
from portal.api.documents import Document, described
from portal.api.errors import blaming
from portal.api.paging import Page, Paging
from portal.api.profiles import owned, visible
from portal.api.routes import Routes
from portal.api.values import Given, Number, Text, one
from portal.profiles import voting
from portal.profiles.deliveries import Refused
from portal.profiles.models import Reason

Verdict = Literal["yes", "no", "unsure"]

router = Routes("Matches and votes")


class Match(BaseModel):
    document: Document
    reason: Reason
    rank: float = Field(description="The higher, the likelier to be relevant.")
    is_read: bool
    is_loose: bool = Field(description="Doubtful: an inbox lists it last, and sends no alert.")


class Ballot(Given):
    verdict: Verdict


class Vote(BaseModel):
    document: str | int
    verdict: Verdict


def _vote(request: Call, pk: int, key: str, verdict: str | None) -> None:
    profile, document = owned(request, pk), one(request.corpus.documents, "id", key=key)
    with blaming("id", Refused, status=409):
        voting.vote(profile, document, verdict)


@router.get("/profiles/{profile}/matches", auth=READER, response=Page[Match])
def list_matches(request: Call, profile: Number, paging: Query[Paging]) -> Any:
    """The latest delivery first, less those that were voted down."""
    found, cursor = paging.ordered(request, visible(request, profile).matches.listed(), "-pk")
    rows = described(request.corpus, [match.document_id for match in found])
    items = [vars(m) | {"document": rows[m.document_id]} for m in found if m.document_id in rows]
    return {"items": items, "next": cursor}


@router.get("/profiles/{profile}/votes", auth=READER, response=Page[Vote])
def list_votes(request: Call, profile: Number, paging: Query[Paging]) -> Any:
    votes = visible(request, profile).votes
    named = votes.annotate(key=F("document__key"), is_number=F("document__key_is_number"))
    found, cursor = paging.ordered(request, named, "pk")
    items = [
        {"document": id_of(vote.key, vote.is_number), "verdict": voting.WORDS[vote.is_relevant]}
        for vote in found
    ]
    return {"items": items, "next": cursor}


@router.put("/profiles/{profile}/votes/{path:id}", auth=READER, response={204: None})
def vote(request: Call, profile: Number, id: Text, given: Ballot) -> None:
    """On any document. The profile has learned from it by the time of the answer."""
    _vote(request, profile, id, given.verdict)


@router.delete("/profiles/{profile}/votes/{path:id}", auth=READER, response={204: None})
def take_vote_back(request: Call, profile: Number, id: Text) -> None:
    _vote(request, profile, id, None)
