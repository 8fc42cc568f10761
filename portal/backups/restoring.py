"""Bringing a backup back, whole or not at all."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from catalog import rows
from portal.backups.layout import FORMAT, MANIFEST, BadBackup, decoder, member
from portal.folder import keep_secret_key

AT_ONCE = 8_000_000  # bytes of rows


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError):
        raise BadBackup("it is not a backup of Galpi, or is damaged; nothing was changed") from None


def restore(file: IO[bytes]) -> dict[str, int]:
    """In the place of all that the database holds. Gives the number of rows of each model.

    The tables are made as the backup's release had them, filled, and then migrated.
    """
    with _reading(), ZipFile(file) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        migrations = list(map(tuple, manifest["migrations"]))
        if manifest["format"] > FORMAT or set(migrations) - set(MigrationLoader(None).graph.nodes):
            raise BadBackup("it comes from a later release of Galpi; upgrade this one first")
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            state = MigrationExecutor(connection).migrate(migrations)
            models = [state.apps.get_model(name) for name in manifest["tables"]]
            for model, table in zip(models, manifest["tables"].values(), strict=True):
                _fill(model, table["fields"], archive.open(member(model)))
            connection.check_constraints()
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                connection.cursor().execute(statement)
    shutil.rmtree(settings.DATA_FOLDER / "search", ignore_errors=True)
    keep_secret_key(settings.DATA_FOLDER, manifest["secret_key"])
    call_command("migrate", verbosity=0, skip_checks=True)
    return {name: table["rows"] for name, table in manifest["tables"].items()}


def _drop_tables() -> None:
    """Galpi's own; a database may hold others."""
    own = connection.introspection.django_table_names(only_existing=True)
    with connection.schema_editor() as editor:
        for table in [*own, MigrationRecorder.Migration._meta.db_table]:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _fill(model: Any, fields: list[str], table: IO[bytes]) -> None:
    decoders = [decoder(model._meta.get_field(name)) for name in fields]
    while lines := table.readlines(AT_ONCE):
        found = (zip(decoders, json.loads(line), strict=True) for line in lines)
        rows.insert(model, fields, ([decode(value) for decode, value in row] for row in found))
