"""The undo log."""

from datetime import datetime
from typing import Any

from ninja import Query
from pydantic import BaseModel, ConfigDict, Field

from portal.api.access import EDITOR, Call
from portal.api.errors import blaming
from portal.api.jobs import advance
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Number, one
from portal.changes.undo import CannotUndo, undo

router = Routes("History")


class Edit(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    summary: str = Field(validation_alias="wording")
    created: datetime
    is_undone: bool


@router.get("/edits", auth=EDITOR, response=Page[Edit])
def list_edits(request: Call, paging: Query[Paging]) -> Any:
    """The latest first, whether made here or on a page."""
    found, cursor = paging.ordered(request, request.corpus.edits.defer("arguments"), "-pk")
    return {"items": found, "next": cursor}


@router.post("/edits/{edit}/undo", auth=EDITOR, response=Edit)
def undo_edit(request: Call, edit: Number) -> Any:
    found = one(request.corpus.edits, "edit", pk=edit)
    with blaming("edit", CannotUndo, status=409):
        undo(found)
    advance(request)
    found.refresh_from_db()
    return found
