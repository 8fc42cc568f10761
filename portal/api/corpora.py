"""The corpora that the caller may read."""

from typing import Any

from ninja import Query
from pydantic import BaseModel, Field

from catalog.corpus.access import corpora_of
from catalog.corpus.models import Role
from portal.api.access import ANYONE, Call
from portal.api.paging import Page, Paging
from portal.api.routes import Routes

router = Routes("Corpora", in_a_corpus=False)


class Corpus(BaseModel):
    name: str
    description: str
    kind: str
    time_zone: str
    is_public: bool
    role: str = Field(description="Yours: reader, editor or administrator.")


@router.get("/corpora", auth=ANYONE, response=Page[Corpus])
def list_corpora(request: Call, paging: Query[Paging]) -> Any:
    found, cursor = paging.ordered(request, corpora_of(request.user), "pk")
    roles = {one.pk: role.name.lower() for role in Role for one in corpora_of(request.user, role)}
    return {"items": [vars(one) | {"role": roles[one.pk]} for one in found], "next": cursor}
