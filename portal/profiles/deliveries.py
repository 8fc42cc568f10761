"""What profiles read of a document, and what they put in an inbox."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.copies import with_copies
from catalog.corpus.models import Document
from engine.text.tokens import Tokens
from portal.profiles.models import Match, Reason, Vote

BACKFILL = 200  # the newest past documents that a new or changed profile starts with


class Refused(Exception):
    """Its message tells the reader what to change."""


class Known(NamedTuple):
    id: int
    duplicate_of: int | None
    day: float
    tokens: Tokens


class Score(NamedTuple):
    """The learner's. From 0 up it means: deliver."""

    value: float
    is_unwanted: bool  # it is clearly like what the reader rejected
    is_by_meaning: bool = False  # the words alone would not deliver it


class Delivery(NamedTuple):
    profile: int
    original: int
    document: int
    day: float
    reason: str
    is_loose: bool = False
    rank: float = 0
    score: float | None = None
    is_learned: bool = False


def known_in(batch: Batch) -> dict[int, Known]:
    return {e.id: Known(e.id, e.duplicate_of, e.day, e.tokens) for e in batch.entries}


def read(ids: Iterable[int]) -> dict[int, Known]:
    """Those of the documents that have been analysed."""
    found: Any = Document.objects.filter(pk__in=rows.among(ids), analysis__isnull=False)
    fields = ["pk", "duplicate_of", "day", *(f"analysis__{field}" for field in Tokens._fields)]
    return {row[0]: Known._make((*row[:3], Tokens(*row[3:]))) for row in found.values_list(*fields)}


def decide(profile: int, document: Known, is_asked: bool, score: Score | None) -> Delivery | None:
    """What was asked for always arrives; the learner ranks it, and adds to it."""
    place = profile, document.duplicate_of or document.id, document.id, document.day
    if is_asked:
        rank, is_unwanted, _ = score or Score(0, False)
        return Delivery(*place, Reason.ASKED.value, is_unwanted, rank)
    if score and score.value >= 0:
        reason = Reason.MEANING if score.is_by_meaning else Reason.LEARNED
        return Delivery(*place, reason.value, False, score.value)
    return None


def deliver(deliveries: Iterable[Delivery]) -> None:
    """Of a document and its copies, only the first to come is kept; a firm one before a loose."""
    if not (due := sorted(deliveries, key=lambda one: one.is_loose)):
        return
    last = Match.objects.aggregate(last=Max("pk", default=0))["last"]
    rows.insert(Match, Delivery._fields, due)
    apply_votes(Match.objects.filter(pk__gt=last), (one.original for one in due))


def apply_votes(arrivals: QuerySet[Match], originals: Iterable[int]) -> None:
    """A new match takes over its reader's vote on the same text, and then counts as read."""
    votes = Vote.objects.filter(document__in=with_copies(originals).values("pk")).order_by("pk")
    found = votes.values_list("pk", "profile", "document", "document__duplicate_of")
    if not (latest := {(profile, first or on): pk for pk, profile, on, first in found}):
        return
    for match in arrivals.filter(original__in=rows.among(original for _, original in latest)):
        if pk := latest.get((match.profile_id, match.original)):
            same = Vote.objects.filter(profile=match.profile_id, document=match.document_id)
            same.exclude(pk=pk).delete()
            Vote.objects.filter(pk=pk).update(document=match.document_id)
            Match.objects.filter(pk=match.pk).update(is_read=True)


def deliver_remaining(deliveries: Sequence[Delivery]) -> None:
    """Those whose documents have not been deleted since they were judged."""
    found = Document.objects.filter(pk__in=rows.among(one.document for one in deliveries))
    present = set(found.values_list("pk", flat=True))
    deliver(one for one in deliveries if one.document in present)
