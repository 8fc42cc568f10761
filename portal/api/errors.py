"""The one shape of every error: {"errors": [{"field": ..., "message": ...}]}."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import errors
from pydantic import BaseModel

from catalog.meaning.encoding import Unavailable


class Flaw(BaseModel):
    field: str | None
    message: str


class Problem(Exception):
    def __init__(self, field: str | None, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.field, self.status = field, status


@contextmanager
def blaming(field: str | None, *kinds: type[Exception], status: int = 422) -> Iterator[None]:
    """Turn the refusals of a lower layer into a field's error."""
    try:
        yield
    except kinds as error:
        message = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        raise Problem(field, message, status) from None


def failure(status: int, *flaws: tuple[str | None, str]) -> HttpResponse:
    listed = [{"field": field, "message": message} for field, message in flaws]
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"errors": listed}, status=status, headers=headers)


def on_problem(request: HttpRequest, problem: Any) -> HttpResponse:
    return failure(problem.status, (problem.field, str(problem)))


def on_unparsed(request: HttpRequest, error: Any) -> HttpResponse:
    """Ninja wraps whatever a parser raises."""
    if isinstance(error.__cause__, Problem):
        return on_problem(request, error.__cause__)
    return failure(error.status_code, (None, str(error)))


def on_invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return failure(422, *map(_flaw, error.errors))


def _flaw(error: dict[str, Any]) -> tuple[str | None, str]:
    source, *steps = error["loc"]
    field = ".".join(map(str, steps[1:] if source == "body" else steps))  # less our name for it
    if not field and source == "body":
        return None, "Send a JSON object as the body, with a Content-Length."
    return field or None, f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."


def on_unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    return failure(503, (None, str(error)))


HANDLERS = {
    Unavailable: on_unavailable,
    Problem: on_problem,
    errors.HttpError: on_unparsed,
    errors.ValidationError: on_invalid,
}
