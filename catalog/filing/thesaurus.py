"""A corpus's thesaurus, for the method of that name: each word's semantic codes."""

import csv
import re
from collections.abc import Iterator
from io import BytesIO
from typing import IO

from django.utils.translation import gettext as _

from catalog.corpus import blobs
from catalog.corpus.models import Corpus
from catalog.intake import readers
from catalog.intake.errors import BadFile
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text, has_weight

BLOB = "thesaurus"


def _entries(lines: Iterator[str]) -> readers.Rows:
    """A word, then its codes. A header is a word like any other, and does no harm."""
    for number, line in enumerate(lines, 1):
        separator = next(iter(re.findall("[\t,;]", line)), ",")
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        word, *codes = [cell.strip() for cell in cells] or [""]
        if word and any(codes):
            yield number, {"word": word, "codes": list(filter(None, codes))}


def read(name: str, file: IO[bytes], lexicon: Lexicon) -> dict[str, list[str]]:
    """Codes by term. A phrase gives its codes to each of its words."""
    from engine.text.analysis import analyser_for

    try:
        entries = [row for _line, row in readers.read(_entries, file) if isinstance(row, dict)]
    except csv.Error as error:
        raise BadFile(_("it is not a table (%s)") % error) from None
    found: dict[str, list[str]] = {}
    analysed = analyser_for(lexicon)([Text(text=entry["word"]) for entry in entries])
    for entry, tokens in zip(entries, analysed, strict=True):
        for term in filter(has_weight, tokens.terms.split()):
            found[term] = list(dict.fromkeys(found.get(term, []) + entry["codes"]))
    if not found:
        raise BadFile(_("each row must have a word and then its codes"))
    return found


def store(corpus: Corpus, name: str, file: IO[bytes]) -> None:
    """The file is kept as it came, since its terms depend on the corpus's words."""
    read(name, file, corpus.lexicon)
    file.seek(0)
    blobs.write(corpus, BLOB, file)


def of(corpus: Corpus) -> dict[str, list[str]] | None:
    content = blobs.read(corpus, BLOB)
    return read(BLOB, BytesIO(content), corpus.lexicon) if content else None
