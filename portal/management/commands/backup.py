import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError, CommandParser

from portal.backups.writing import write
from portal.management.verb import Verb, complaint


def summary(file: Path, counts: dict[str, int]) -> dict[str, Any]:
    names = {"corpora": "corpus.corpus", "documents": "corpus.document", "users": "accounts.user"}
    return {"file": str(file)} | {name: counts[table] for name, table in names.items()}


class Command(Verb):
    help = "Write everything to one archive. The portal can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        """An earlier file of that name gives way only to a whole backup."""
        if file.exists() and not file.is_file():
            raise CommandError(f"{file}: it is not an ordinary file; give the archive a name.")
        try:
            with TemporaryDirectory(dir=file.parent, prefix=".galpi-") as folder:
                draft = Path(folder) / "backup"
                draft.touch(mode=0o600)
                with draft.open("wb") as archive:
                    counts = write(archive)
                    archive.flush()
                    os.fsync(archive.fileno())
                draft.replace(file)
        except OSError as error:
            raise CommandError(complaint(file, error)) from None
        self.emit(summary(file, counts))
