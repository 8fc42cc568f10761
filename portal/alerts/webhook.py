"""Alerts as calls to a webhook, signed as Standard Webhooks 1.0 specifies."""

import base64
import hmac
import json
import time
from dataclasses import asdict

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone
from django.utils.translation import gettext as _

from portal.alerts.items import Item, Undelivered
from portal.alerts.models import SECRET_PREFIX, Channel, Message

MOST_ITEMS = 50  # the rest follow in further calls
AT_A_TIME = 32  # a silent receiver holds one of these until the deadline


def compose(channel: Channel, items: list[Item], more: int) -> dict[str, str]:
    """Without items, it is a test."""
    profile = channel.profile
    payload = {
        "type": "profile.matched" if items else "profile.test",
        "timestamp": timezone.now(),
        "data": {
            "corpus": profile.corpus.name,
            "profile": {"id": profile.pk, "name": profile.name},
            "alerts": [asdict(item) for item in items],
        },
    }
    return {"body": json.dumps(payload, cls=DjangoJSONEncoder)}


def signature(secret: str, identifier: str, timestamp: str, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    digest = hmac.digest(key, f"{identifier}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def send(message: Message) -> None:
    from catalog import outbound  # with its libraries, too slow for every command to load

    channel, body = message.channel, message.content["body"].encode()
    identifier, timestamp = f"msg_{message.pk.hex}", str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "webhook-id": identifier,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(channel.secret, identifier, timestamp, body),
    }
    try:
        response = outbound.post(channel.url, body, headers)
    except outbound.OutboundError as error:
        raise Undelivered(str(error)) from error
    if not response.is_success:
        sentence = _("The receiver answered with status %d, and only 200 to 299 count as received.")
        raise Undelivered(sentence % response.status, response.retry_after.total_seconds())
