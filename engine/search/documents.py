"""A record as tantivy takes it."""

import tantivy

from engine.search.index import UNFILED, Record, pieces
from engine.text.characters import fold

GOLDEN = 0x9E3779B1  # Fibonacci hashing, which scatters neighbouring ids evenly


def document_of(record: Record) -> tantivy.Document:
    document = tantivy.Document()
    title, text = pieces(record.tokens.terms).split("\n")
    words = fold(record.tokens.words)
    document.add_text("title", title)
    document.add_text("text", title)
    document.add_text("text", text)
    document.add_text("title_words", words.partition("\n")[0])
    document.add_text("text_words", words)
    document.add_text("language", record.tokens.language)
    document.add_integer("id", record.id)
    original = record.id if record.duplicate_of is None else record.duplicate_of
    document.add_integer("original", original)
    document.add_integer("is_copy", record.duplicate_of is not None)
    document.add_integer("is_first", record.is_first)
    document.add_integer("recency", record.recency)
    document.add_integer("lot", record.id * GOLDEN % 2**32)
    if record.source:
        document.add_text("source", record.source)
        document.add_text("source_key", fold(record.source))
    if record.day:
        document.add_integer("day", record.day.toordinal())
    if record.event and record.topic:
        for event in {record.event, *record.further_events}:
            document.add_integer("event", event)
        document.add_integer("topic", record.topic)
    for category in record.categories or [UNFILED]:
        document.add_integer("category", category)
    return document
