"""A backup is a ZIP archive: a manifest, and each table as JSON Lines, a list for each row."""

import base64
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db import connections
from django.db.models import BinaryField, Model
from django.utils.duration import duration_iso_string

FORMAT = 1
MANIFEST = "manifest.json"


class BadBackup(Exception):
    """What is wrong, in words that follow the file's name."""


def member(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def encode(value: Any) -> str:
    """What JSON has no type for."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, UUID):
        return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")


def decoder(field: Any) -> Callable[[Any], Any]:
    """From a value in the archive to one for this database."""
    if isinstance(field, BinaryField):
        return lambda value: None if value is None else base64.b64decode(value)
    database = connections["default"]
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
