"""From waiting alerts to a message, and what each attempt to send it leaves in the rows."""

from datetime import timedelta
from types import ModuleType
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from portal.alerts import mail, once, webhook
from portal.alerts.items import Undelivered, items_of
from portal.alerts.models import Channel, Kind, Message

CARRIERS: dict[str, ModuleType] = {Kind.MAIL: mail, Kind.WEBHOOK: webhook}
HOLD = timedelta(seconds=30)  # outlasts an attempt; after a crash, the next one starts then
FIRST_WAIT, LONGEST_WAIT = 10, 3600  # seconds after a failure, doubling from one to the other
PATIENCE = timedelta(days=5)  # RFC 5321 has mail servers try for as long


def due_channels() -> QuerySet[Channel]:
    """While a message is under way, later alerts wait, and so arrive together and in order."""
    under_way = Message.objects.filter(channel=OuterRef("pk"), is_test=False)
    return Channel.objects.filter(~Exists(under_way), due__lte=timezone.now())


def due_messages() -> QuerySet[Message]:
    return Message.objects.filter(due__lte=timezone.now())


@transaction.atomic
def gather(channel_id: int) -> None:
    if not (channel := due_channels().select_for_update().filter(pk=channel_id).first()):
        return
    waiting = channel.alerts.filter(is_waiting=True).order_by("pk")
    once.hand_on(channel, waiting)
    waiting.exclude(once.still_matches(channel)).delete()
    taken = waiting if channel.kind == Kind.MAIL else waiting[: webhook.MOST_ITEMS]
    if alerts := once.distinct(channel, taken):
        _add_message(channel, alerts)
        channel.gathered = timezone.now()
    channel.alerts.filter(pk__in=taken.values("pk")).update(is_waiting=False)
    if not waiting.exists():
        channel.due = None
    channel.save(update_fields=["due", "gathered"])


def add_test(channel: Channel) -> None:
    if not channel.messages.filter(is_test=True).exists():
        _add_message(channel, [])


def _add_message(channel: Channel, alerts: list[int]) -> None:
    carrier, now = CARRIERS[channel.kind], timezone.now()
    items = items_of(channel, alerts[: carrier.MOST_ITEMS])
    with channel.for_its_reader():
        content = carrier.compose(channel, items, len(alerts) - len(items))
    channel.messages.create(content=content, is_test=not alerts, created=now, due=now)


def claim(message_id: UUID) -> Message | None:
    """The message with all that sending needs, if it may go now and nobody else is sending it."""
    due = due_messages().filter(pk=message_id)
    if not (message := due.select_related("channel__user", "channel__profile__corpus").first()):
        return None
    channel = message.channel
    if not channel.is_permitted() or (channel.profile.is_paused and not message.is_test):
        due.delete()
        return None
    message.attempts += 1
    return message if due.update(attempts=message.attempts, due=timezone.now() + HOLD) else None


@transaction.atomic
def settle(message: Message, failure: Undelivered | None) -> None:
    """The reader may have deleted the channel meanwhile."""
    now, row = timezone.now(), Message.objects.filter(pk=message.pk)
    channel = Channel.objects.filter(pk=message.channel_id)
    if not failure:
        channel.update(sent=now, trouble="", troubled=None)
        row.delete()
    elif message.is_test:
        channel.update(trouble=str(failure), troubled=now)
        row.delete()
    # After a long downtime the first failure is not yet a reason to give up.
    elif now - message.created > PATIENCE and _back_off(message) == LONGEST_WAIT:
        with message.channel.for_its_reader():
            loss = _("A message was given up after %d days; its matches are in the inbox.")
        channel.update(trouble=f"{failure} {loss % PATIENCE.days}", troubled=now)
        row.delete()
    else:
        channel.update(trouble=str(failure), troubled=now)
        row.update(due=now + timedelta(seconds=max(_back_off(message), failure.seconds)))


def _back_off(message: Message) -> int:
    return min(FIRST_WAIT * 2 ** (message.attempts - 1), LONGEST_WAIT)
