"""Taking a backup while the portal runs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from catalog.corpus.models import Chunk, Piece
from catalog.rows import chunked
from portal.backups.layout import FORMAT, MANIFEST, encode, member


@contextmanager
def _snapshot() -> Iterator[None]:
    """All tables as of one moment, without keeping any writer waiting."""
    database: Any = connection
    database.ensure_connection()
    mode, database.transaction_mode = getattr(database, "transaction_mode", None), "DEFERRED"
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
    finally:
        database.transaction_mode = mode


def write(file: IO[bytes]) -> dict[str, int]:
    """Gives the number of rows of each model."""
    tables: dict[str, dict[str, Any]] = {}
    dump = json.JSONEncoder(ensure_ascii=False, default=encode).encode
    with _snapshot(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for model in apps.get_models(include_auto_created=True):
            fields, count = model._meta.concrete_fields, 0
            stored = model._base_manager.order_by("pk").values_list(*(f.attname for f in fields))
            with archive.open(member(model), "w", force_zip64=True) as table:
                size = 1 if model in (Chunk, Piece) else 500
                for some in chunked(stored.iterator(size), size):
                    table.write("".join(f"{dump(row)}\n" for row in some).encode())
                    count += len(some)
            tables[model._meta.label_lower] = {"fields": [f.name for f in fields], "rows": count}
        manifest = {
            "format": FORMAT,
            "created": timezone.now(),
            "migrations": MigrationLoader(None).graph.leaf_nodes(),
            "secret_key": settings.SECRET_KEY,
            "tables": tables,
        }
        archive.writestr(MANIFEST, dump(manifest))
    return {name: table["rows"] for name, table in tables.items()}
