"""The pipeline's stage that fills the outbox, in the transaction that stores the matches."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.models import Document
from portal.alerts.models import Alert, Channel, Kind
from portal.alerts.once import NEWS, first_alerts
from portal.alerts.timing import next_time
from portal.profiles.models import Match

OLDEST = timedelta(days=7)  # so that a weekly import is still news
AHEAD = timedelta(hours=14)  # the furthest that a local time, taken for UTC, runs ahead


def queue_alerts(batch: Batch) -> None:
    channels = Channel.objects.filter(profile__corpus=batch.corpus, profile__is_paused=False)
    if not channels.exists():
        return
    now = timezone.now()
    if not (recent := _recent(batch, now)):
        return
    matches = Match.objects.filter(profile__in=channels.values("profile"))
    # An edited document comes through again, and is no news where it or its original matched.
    earlier = set(
        matches.filter(original__in=rows.among(recent.values())).values_list("profile", "original")
    )

    def write() -> None:
        found = matches.firm().filter(document__in=rows.among(recent))
        fresh = defaultdict(list)
        for profile, pk, news in found.order_by("day", "pk").values_list(
            "profile", "document", NEWS
        ):
            if (profile, recent[pk]) not in earlier:
                fresh[profile].append((pk, news))
        if fresh:
            _queue(channels.filter(profile__in=rows.among(fresh)), fresh, now)

    batch.writes.append(write)


def _recent(batch: Batch, now: datetime) -> dict[int, int]:
    """The documents that are recent enough, each with the original that it had before this batch.

    An undated one is recent, unless it came with dated ones of which none is.
    """
    is_recent, last = Q(published__range=(now - OLDEST, now + AHEAD)), batch.entries[-1]
    if not last.published:  # an import is numbered by date, with the undated ones last
        before = batch.corpus.imports.filter(last_sequence__lt=last.sequence)
        start = before.aggregate(end=Max("last_sequence", default=0))["end"] + 1
        imported = batch.corpus.documents.filter(sequence__range=(start, last.sequence))
        first = imported.order_by("sequence").values_list("published", flat=True).first()
        if not first or imported.filter(is_recent).exists():
            is_recent |= Q(published=None)
    recent = Document.objects.filter(is_recent, pk__in=rows.among(batch.ids))
    return {pk: original or pk for pk, original in recent.values_list("pk", "duplicate_of")}


def _queue(
    channels: QuerySet[Channel], fresh: dict[int, list[tuple[int, int]]], now: datetime
) -> None:
    # The lock keeps a sender from finding a channel empty while it is being filled.
    locked = channels.select_related("user", "profile__corpus").select_for_update(of=["self"])
    listening = list(locked.order_by("pk"))
    every = {news for matches in fresh.values() for _, news in matches}
    told = set(first_alerts((channel.pk for channel in listening), every))
    alerts, planned = [], []
    for channel in listening:
        is_sent = channel.kind != Kind.FEED
        for document, news in fresh[channel.profile_id]:
            if (channel.pk, news) in told:
                continue
            told.add((channel.pk, news))
            alerts.append(Alert(channel_id=channel.pk, document_id=document, is_waiting=is_sent))
            if is_sent and not channel.due:
                channel.due = next_time(channel, now)
                planned.append(channel)
    Alert.objects.bulk_create(alerts, ignore_conflicts=True, batch_size=rows.CHUNK)
    Channel.objects.bulk_update(planned, ["due"], batch_size=rows.CHUNK)
