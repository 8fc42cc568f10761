"""A record as tantivy takes it."""

import tantivy

from engine.lots import LOTS, lot_of
from engine.search.index import THINNING, TIERS, UNFILED, Record, pieces
from engine.text.characters import fold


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
    lot = lot_of(record.id)
    document.add_integer("lot", lot)
    for tier in range(1, TIERS + 1):
        if (LOTS - lot) * THINNING**tier > LOTS:  # the highest lots reach the highest tier
            break
        document.add_integer("tier", tier)
    if record.address is not None:
        document.add_integer("address", record.address)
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
