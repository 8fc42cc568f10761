"""An id that is written 101 in one table and 101.0 in another names one document."""

from collections.abc import Iterable

from catalog.corpus.models import Corpus
from catalog.intake.records import Record
from catalog.intake.spellings import twin
from catalog.rows import chunked


def respell_ids(corpus: Corpus, tables: Iterable[list[Record]]) -> None:
    """Each id as it first came. Rows of one table that have both spellings mean two documents."""
    earlier = set[str]()
    for records in tables:
        written = {record.key for record in records}
        twins = {key: other for key in written if (other := twin(key)) not in written}
        met = _stored(corpus, twins.values()) | earlier
        twins = {key: other for key, other in twins.items() if other in met}
        for key in _stored(corpus, twins) | (earlier & twins.keys()):
            del twins[key]
        for record in records:
            if record.key in twins:
                record.key, record.key_is_number = twins[record.key], False
        earlier.update(record.key for record in records)


def _stored(corpus: Corpus, keys: Iterable[str]) -> set[str]:
    return {
        key
        for chunk in chunked(keys)
        for kept in (corpus.documents, corpus.bulletins)
        for key in kept.filter(key__in=chunk).values_list("key", flat=True)
    }
