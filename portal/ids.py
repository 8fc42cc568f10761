"""Ids as they come in addresses and forms, where they may be anything."""

import re
from collections.abc import Iterable
from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

DIGITS = 18  # so that an id fits every database's integers
LARGEST_ID = 10**DIGITS - 1

_ID = re.compile(f"[0-9]{{1,{DIGITS}}}")


def ids_among(values: Iterable[object]) -> list[int]:
    """Each once, in order, without those that are no id."""
    return list(dict.fromkeys(int(text) for text in map(str, values) if _ID.fullmatch(text)))


def id_of(value: object) -> int:
    """What is no id is not found."""
    for pk in ids_among([value]):
        return pk
    raise Http404


def asked_id(request: HttpRequest, name: str) -> int | None:
    return id_of(given) if (given := request.GET.get(name)) else None


def asked_row(request: HttpRequest, name: str, rows: Any) -> Any:
    """The row that the query string names, if it names one."""
    pk = asked_id(request, name)
    return None if pk is None else get_object_or_404(rows, pk=pk)
