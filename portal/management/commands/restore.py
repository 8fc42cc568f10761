from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.corpus.models import Corpus
from portal.backups.layout import BadBackup
from portal.backups.restoring import restore
from portal.management.commands.backup import summary
from portal.management.verb import Verb, complaint


class Command(Verb):
    help = "Bring a backup back, into SQLite or PostgreSQL. Stop the portal first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard all that is there now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if Corpus.objects.exists() and not replace:
            raise CommandError(
                "This installation has corpora. Restore into a new GALPI_DATA or database,"
                " or add --replace to discard them."
            )
        try:
            with file.open("rb") as archive:
                self.emit(summary(file, restore(archive)))
        except (BadBackup, OSError) as error:
            raise CommandError(complaint(file, error)) from None
