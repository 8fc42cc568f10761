"""A taxonomy file to its concepts."""

from codecs import BOM_UTF8
from functools import partial
from io import BytesIO
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _

from catalog.intake import readers, workbooks
from catalog.intake.concept_tables import TAXONOMY, read_concepts
from catalog.intake.concepts import Vocabulary
from catalog.intake.errors import BadFile, at_row, too_large, wrong_ending

LARGEST = 50 << 20  # bytes; it is read whole
SKOS = {
    ".rdf": "xml",
    ".xml": "xml",
    ".skos": "xml",
    ".owl": "xml",
    ".ttl": "turtle",
    ".nt": "turtle",
}
SUFFIXES = (*readers.DELIMITED, *workbooks.SUFFIXES, *SKOS)


def read_taxonomy(name: str, file: IO[bytes], encoding: str | None = None) -> Vocabulary:
    suffix, content = PurePath(name.lower()).suffix, file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise too_large(LARGEST >> 20)
    if not content.strip():
        raise BadFile(_("it is empty"))
    if suffix in readers.DELIMITED:
        reader = partial(readers.read_table, expected=TAXONOMY)
        vocabulary = read_concepts(readers.read(reader, BytesIO(content), encoding))
    elif suffix in workbooks.SUFFIXES:
        vocabulary = read_concepts(workbooks.read_workbook(content, TAXONOMY), at_row)
    elif suffix in SKOS:
        from catalog.intake.skos import read_skos

        vocabulary = read_skos(content.removeprefix(BOM_UTF8), SKOS[suffix])
    else:
        raise wrong_ending(SUFFIXES)
    if not vocabulary.concepts:
        raise BadFile(_("it has no categories"))
    return vocabulary
