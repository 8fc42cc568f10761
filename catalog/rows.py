"""Many rows at once. `executemany` takes a quarter of `bulk_create`'s time for result rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

Item = TypeVar("Item")

CHUNK = 2000  # ids in one IN clause, and rows in one transaction
NO_ID = "-1"  # and not NULL, with which an `exclude` would leave nothing


def chunked(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def among(ids: Iterable[int]) -> RawSQL:
    """For an `__in` look-up. Django would spend 5 µs on each id, and SQLite limits their number."""
    return RawSQL(",".join(map(str, map(int, ids))) or NO_ID, [])


class MoreThan(int):
    """Where counting stopped."""


def count_up_to(most: int, found: QuerySet[Any]) -> int:
    count = found[: most + 1].count()
    return count if count <= most else MoreThan(most)


def _names(model: type[Model], fields: Sequence[str]) -> tuple[str, list[str]]:
    quote = connection.ops.quote_name
    columns = {field.name: field.column or "" for field in model._meta.fields}
    return quote(model._meta.db_table), [quote(columns[field]) for field in fields]


def insert(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Add rows of plain database values. A row that would repeat a unique key is left out."""
    _insert(model, fields, rows, "DO NOTHING")


def add(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Add to counters, each given as its unique key followed by an amount."""
    table, (*key, counter) = _names(model, fields)
    change = f"{counter} = {table}.{counter} + excluded.{counter}"
    _insert(model, fields, rows, f"({', '.join(key)}) DO UPDATE SET {change}")


def _insert(model: type[Model], fields: Sequence[str], rows: Iterable[Any], otherwise: str) -> None:
    table, columns = _names(model, fields)
    places = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})"
    with connection.cursor() as cursor:
        cursor.executemany(f"{statement} ON CONFLICT {otherwise}", list(rows))


def update(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Change rows, each given as plain database values followed by its primary key."""
    table, (*columns, key) = _names(model, [*fields, model._meta.pk.name])
    changes = ", ".join(f"{column} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {changes} WHERE {key} = %s", list(rows))
