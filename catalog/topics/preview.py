"""How recent documents would be grouped at another breadth. Nothing is stored."""

from collections import defaultdict

from catalog.corpus.models import Corpus
from catalog.corpus.order import latest_originals
from catalog.topics.regrouping import rarity_of
from engine.text.tokens import Tokens
from engine.topics.rules import Settings

DOCUMENTS = 500


def preview(corpus: Corpus, breadth: int) -> list[list[list[int]]]:
    """The newest documents that are no copies, as topics of events of document ids."""
    from engine.topics.archive import Archive

    newest = latest_originals(corpus).values_list(
        "pk", "day", *(f"analysis__{field}" for field in Tokens._fields)
    )
    recent = list(newest[:DOCUMENTS])[::-1]
    documents, days = [Tokens(*row[2:]) for row in recent], [row[1] for row in recent]
    settings = Settings.of(corpus.detector, breadth, corpus.threshold)
    found = Archive(settings, rarity_of(corpus))
    found.add(documents, days)
    topics: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, event, topic in zip(recent, found.events, found.topics, strict=True):
        topics[topic][event].append(row[0])
    return [list(events.values()) for events in topics.values()]
