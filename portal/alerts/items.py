"""What an alert says, the same in every kind of channel."""

import re
import uuid
from dataclasses import dataclass
from datetime import datetime

from django.utils.text import Truncator

from portal.alerts.models import Channel

TITLE, SUMMARY = 200, 300  # characters
# White space, and what XML 1.0 or a mail header cannot hold.
BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


def line(text: str, length: int = TITLE) -> str:
    return Truncator(BLANK.sub(" ", text[: 10 * length]).strip()).chars(length)


@dataclass
class Item:
    id: str
    document: str  # its imported id
    title: str
    summary: str
    source: str
    published: datetime | None
    found: datetime
    link: str  # to its page in the portal
    url: str  # where it came from


def items_of(channel: Channel, alerts: list[int]) -> list[Item]:
    corpus, items = channel.profile.corpus, []
    for alert in channel.alerts.filter(pk__in=alerts).select_related("document").order_by("pk"):
        document, known_by = alert.document, alert.former or alert.document_id
        items.append(
            Item(
                id=uuid.uuid5(corpus.uuid, f"{channel.profile_id}/{known_by}").urn,
                document=document.key,
                title=line(document.title) or line(document.text) or line(document.key),
                summary=line(document.text, SUMMARY),
                source=line(document.source),
                published=document.published,
                found=alert.created,
                link=channel.link("document", corpus.name, document.pk),
                url=document.url,
            )
        )
    return items


class Undelivered(Exception):
    """Why a message has not arrived, in one sentence, and how long to wait at least."""

    def __init__(self, sentence: str, seconds: float = 0) -> None:
        super().__init__(sentence)
        self.seconds = seconds
