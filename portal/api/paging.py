"""Cursors. They say what has been seen, not how much, so arrivals neither hide nor repeat any."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any, Generic, Self, TypeVar

from django.core import signing
from django.db.models import Q
from django.http import HttpRequest
from pydantic import BaseModel, Field, ValidationInfo, model_validator

from portal.api.errors import Problem
from portal.api.values import Text

Item = TypeVar("Item")

DEEPEST = 1000  # of a ranking; its cursor, at about 3 kB, still passes every proxy


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The cursor for the next page, if there is one.")


class Paging(BaseModel):
    cursor: Text = Field("", description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=500)

    @model_validator(mode="after")
    def _nothing_else(self, info: ValidationInfo) -> Self:
        """Ninja drops the parameters that it does not know, so a misspelt filter would list all."""
        known = type(self).model_fields
        for name in info.context["request"].GET if info.context else ():
            if name not in known:
                raise Problem(name, f"This list takes only {', '.join(known)}.")
        return self

    def position(self, request: HttpRequest) -> list[Any]:
        try:
            return (
                signing.Signer(salt=request.path).unsign_object(self.cursor) if self.cursor else []
            )
        except signing.BadSignature:
            raise Problem("cursor", "Give the `next` of this list's previous page.") from None

    def _cursor(self, request: HttpRequest, position: list[Any]) -> str:
        return signing.Signer(salt=request.path).sign_object(position, compress=True)

    def ordered(self, request: HttpRequest, rows: Any, *order: str) -> tuple[list[Any], str | None]:
        """A page of rows, by fields that never change and together tell them apart."""
        names, beyond, tied = [field.lstrip("-") for field in order], Q(), Q()
        for field, name, value in zip(order, names, self.position(request), strict=False):
            beyond |= tied & Q(**{f"{name}__{'gt' if field == name else 'lt'}": value})
            tied &= Q(**{name: value})
        found = list(rows.filter(beyond).order_by(*order)[: self.limit + 1])
        if len(found) <= self.limit:
            return found, None
        return found[:-1], self._cursor(request, [getattr(found[-2], name) for name in names])

    def ranked(
        self, request: HttpRequest, best: Callable[[int], Sequence[int]]
    ) -> tuple[list[int], str | None]:
        """The best ids that have not been seen. `best(n)` gives the first n, as they rank now."""
        seen = set(accumulate(self.position(request)))
        size = min(self.limit, DEEPEST - len(seen))
        fresh = [pk for pk in best(len(seen) + size + 1) if pk not in seen]
        seen.update(fresh[:size])
        if len(fresh) <= size or len(seen) == DEEPEST:
            return fresh[:size], None
        gaps = [later - earlier for earlier, later in pairwise([0, *sorted(seen)])]
        return fresh[:size], self._cursor(request, gaps)
