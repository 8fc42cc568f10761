"""What a batch reads to join events across languages: a bounded number of reports near its days."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from catalog import rows
from catalog.corpus.batch import Batch, Entry, tokens_of
from catalog.meaning import encoding
from catalog.topics.models import Report
from catalog.topics.nearby import decided
from engine.text.tokens import Tokens
from engine.topics.records import Known, Review, Sighting

if TYPE_CHECKING:
    from engine.topics.crossing import Crossing


def crossing_of(
    batch: Batch, fresh: Sequence[Entry], known: Sequence[Known], leaving: Collection[int]
) -> "Crossing | None":
    """None if meaning is off, or there is only one language."""
    if not any(entry.vector for entry in fresh):
        return None
    from engine.topics.crossing import cross, within_sight

    arriving = [Sighting(e.id, 0, e.day, e.tokens.language, e.vector) for e in fresh]
    events = within_sight(known, [entry.day for entry in fresh])
    stored = [one for one in _reports(events) if one.id not in leaving]
    if len({one.language for one in [*stored, *arriving]}) < 2:
        return None
    decisions = decided(batch.corpus)
    batch.conditions.append(lambda: decided(batch.corpus) == decisions)

    def read(ids: Collection[int]) -> dict[int, Tokens]:
        found = {entry.id: entry.tokens for entry in fresh if entry.id in ids}
        return found | tokens_of(pk for pk in ids if pk not in found)

    return cross(stored, arriving, read, Review(0, **decisions))


def _reports(events: list[int]) -> list[Sighting]:
    """Copies are left out. One that is still waiting for its vector has none."""
    found = Report.objects.filter(
        event__in=rows.among(events), document__duplicate_of=None, document__analysis__isnull=False
    ).values_list(
        *("pk", "event", "document__day", "document__analysis__language"),
        *("document__embedding__vector", "document__embedding__space__model"),
    )
    model = encoding.model_name()
    return sorted(
        Sighting(pk, event, day, language, bytes(vector) if made_by == model else b"")
        for pk, event, day, language, vector, made_by in found
    )
