"""An XML file is a tagged collection or a saved feed."""

from typing import IO

from catalog.intake.documents import Documents, tagged
from catalog.intake.documents.decoding import content_of


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    if tagged.recognises(file):
        yield from tagged.read(name, file, encoding)
    else:
        from catalog.intake.feeds import rows_of

        yield from rows_of(content_of(file))
