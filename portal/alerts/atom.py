"""A channel as an Atom feed."""

import uuid

from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from portal.alerts import once
from portal.alerts.items import items_of, line
from portal.alerts.models import Channel
from portal.alerts.queueing import OLDEST

ENTRIES = 200  # the newest


def feed_of(channel: Channel) -> Atom1Feed:
    """A paused profile's is empty, as an error would make feed readers give it up."""
    profile, corpus = channel.profile, channel.profile.corpus
    feed = Atom1Feed(
        title=line(f"{profile.name} · {corpus.name}"),
        link=channel.link("inbox", corpus.name, profile.pk),
        description="",
        author_name="Galpi",
        feed_url=channel.link("alert-feed", channel.token),
        feed_guid=uuid.uuid5(corpus.uuid, str(profile.pk)).urn,
    )
    once.hand_on(channel, channel.alerts.filter(created__gt=timezone.now() - OLDEST))
    newest = channel.alerts.filter(once.still_matches(channel)).order_by("-pk")[:ENTRIES]
    alerts = [] if profile.is_paused else once.distinct(channel, newest)
    for item in reversed(items_of(channel, alerts)):
        feed.add_item(
            title=item.title,
            link=item.link,
            description=escape(item.summary),  # Django declares it to be HTML
            unique_id=item.id,
            author_name=item.source or None,
            pubdate=item.published,
            updateddate=item.found,
        )
    return feed
