"""Adding and changing feeds. Nothing here touches the network."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import outbound
from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.feeds.lists import Listed
from catalog.feeds.models import Feed
from catalog.intake.errors import BadRow
from catalog.intake.records import digest
from catalog.jobs.models import language_in_use

SETTINGS: tuple[str, ...] = (
    *("address", "title", "source", "folder"),
    *("time_zone", "minutes", "full_text", "categories"),
)


@dataclass
class Report:
    added: int = 0
    known: int = 0
    refusals: list[tuple[int, str]] = field(default_factory=list)  # with a line, or OPML's count


def completed(address: str) -> str:
    """As people paste it: example.org/feed, or feed://example.org/feed."""
    address = re.sub(r"(?i)^feed:(//)?", "", address.strip())
    return f"https://{address}" if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", address) else address


def add(corpus: Corpus, address: str, **settings: Any) -> tuple[Feed, bool]:
    """The feed, and whether it is new. Raises `ValidationError`."""
    feed = Feed(
        corpus=corpus, address=completed(address), editors_language=language_in_use(), **settings
    )
    feed.clean_fields(exclude=[one.name for one in Feed._meta.fields if one.name not in SETTINGS])
    feed.key = digest(outbound.without_login(feed.address))[:32]
    with transaction.atomic():
        changelog.lock(corpus)
        if known := corpus.feeds.filter(Q(key=feed.key) | Q(address=feed.address)).first():
            return known, False
        feed.save()
    return feed, True


def add_all(corpus: Corpus, listed: Iterable[Listed], **defaults: Any) -> Report:
    report = Report()
    for place, settings in listed:
        if isinstance(settings, BadRow):
            report.refusals.append((place, f"{settings}."))
            continue
        try:
            is_new = add(corpus, **defaults | settings)[1]
        except ValidationError as error:
            report.refusals.append((place, " ".join(error.messages)))
        else:
            report.added += is_new
            report.known += not is_new
    return report


def twin_of(feed: Feed, address: str) -> str:
    """Why the feed cannot take this address, if another has it."""
    twin = Feed.objects.filter(corpus=feed.corpus_id, address=address).exclude(pk=feed.pk).first()
    return _("This feed is followed already, as “%s”.") % twin if twin else ""


def save(feed: Feed) -> None:
    """The feed is read afresh, so that new settings reach the items that it still lists."""
    if not feed.source and not Feed.objects.filter(pk=feed.pk, title=feed.title).exists():
        feed.items.update(fingerprint="")  # its name is their source
    feed.validators, feed.due, feed.editors_language = {}, timezone.now(), language_in_use()
    feed.save(update_fields=[*SETTINGS, "validators", "due", "editors_language"])
