"""One alert for an event. Events merge and part, so a document's event is looked up anew."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from catalog import rows
from catalog.corpus.copies import with_copies
from catalog.topics.models import Report
from portal.alerts.models import Alert, Channel
from portal.profiles.models import Match

# What a match or an alert is news of: its event, or without one its original, negated.
NEWS = Coalesce(
    "document__report__event",
    -Coalesce("document__duplicate_of", "document", output_field=BigIntegerField()),
    output_field=BigIntegerField(),
)


def first_alerts(channels: Iterable[int], news: Collection[int]) -> dict[tuple[int, int], int]:
    """The earliest alert for each channel and piece of news that has one."""
    reports = Report.objects.filter(event__in=rows.among(one for one in news if one > 0))
    families = with_copies(-one for one in news if one < 0)
    alerts = Alert.objects.filter(channel__in=rows.among(channels)).order_by("-pk")
    return {
        (channel, one): pk
        for documents in (
            reports.values_list("pk", flat=True),
            families.values_list("pk", flat=True),
        )
        for channel, one, pk in alerts.filter(document__in=documents).values_list(
            "channel", NEWS, "pk"
        )
    }


def still_matches(channel: Channel) -> Exists:
    """For alerts: the document has not been voted down or dropped from the profile since."""
    firm = Match.objects.firm()
    return Exists(firm.filter(profile=channel.profile_id, document=OuterRef("document")))


def hand_on(channel: Channel, alerts: QuerySet[Alert]) -> None:
    """If an edit has dropped an alert's document, a later report of its event stands in."""
    unvoted = alerts.exclude(document__votes__profile=channel.profile_id)
    firm = Match.objects.firm().filter(profile=channel.profile_id).alias(news=NEWS)
    heirs = firm.exclude(document__in=channel.alerts.values("document")).order_by("document")
    for pk, document, news in unvoted.exclude(still_matches(channel)).values_list(
        "pk", "document", NEWS
    ):
        if heir := heirs.filter(news=news, document__gt=document).first():
            Alert.objects.filter(pk=pk).update(document=heir.document_id)


def outlive(documents: list[int], successors: Mapping[int, int]) -> None:
    """Before these are deleted, their alerts pass to a copy or to another report of the event.

    Only a later report sends a waiting alert, as an earlier one may be older than the channel.
    """
    leaving = rows.among(documents)
    staying = Report.objects.exclude(pk__in=leaving).order_by("pk").values_list("pk", flat=True)
    for alert in Alert.objects.filter(document__in=leaving).annotate(news=NEWS):
        pk, reports = alert.document_id, staying.filter(event=alert.news)
        heir = successors.get(pk) or reports.filter(pk__gt=pk).first()
        heir = heir or (None if alert.is_waiting else reports.last())
        if heir and not Alert.objects.filter(channel=alert.channel_id, document=heir).exists():
            Alert.objects.filter(pk=alert.pk).update(document=heir, former=alert.former or pk)


def distinct(channel: Channel, alerts: QuerySet[Alert]) -> list[int]:
    """Those of the alerts whose event has not merged with that of an earlier one."""
    news = dict(alerts.values_list("pk", NEWS))
    firsts = set(first_alerts([channel.pk], set(news.values())).values())
    return [pk for pk in news if pk in firsts]
