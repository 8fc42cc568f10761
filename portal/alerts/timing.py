"""When a channel's waiting alerts go out."""

from datetime import UTC, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts.preferences import zone_of
from portal.alerts.models import Cadence, Channel, Kind

MAIL_GAP = timedelta(minutes=1)  # so that the batches of a large import are not a mail each


def next_time(channel: Channel, now: datetime) -> datetime:
    if channel.kind != Kind.MAIL:
        return now
    if channel.cadence == Cadence.AT_ONCE:
        return max(now, channel.gathered + MAIL_GAP) if channel.gathered else now
    zone = zone_of(channel.user, channel.profile.corpus)
    day = now.astimezone(zone).date()
    while True:
        # An hour that the clocks skip becomes the next one; one that they repeat counts once.
        moment = datetime.combine(day, time(channel.hour), zone).astimezone(UTC)
        if moment > now and (channel.cadence == Cadence.DAILY or day.weekday() == channel.weekday):
            return moment
        day += timedelta(days=1)


def replan(channels: QuerySet[Channel]) -> None:
    """After the reader has changed an hour, a zone or an address. What failed is tried again."""
    now = timezone.now()
    for channel in channels:
        channels.filter(pk=channel.pk, due__gt=now).update(due=next_time(channel, now))
        if channel.trouble:
            channel.messages.update(due=now)
