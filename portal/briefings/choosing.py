"""Starting a briefing, and choosing and ordering its items."""

from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from catalog.corpus.models import Corpus, Document
from catalog.topics.editing import current
from catalog.topics.models import Event
from portal.accounts.models import User
from portal.briefings import reports
from portal.briefings.entries import events_of
from portal.briefings.models import MOST_ITEMS, Briefing, Item


class Refused(Exception):
    """Why something is not added."""


def start(corpus: Corpus, user: Any) -> Briefing:
    today = date_format(timezone.localdate(), _("j M Y"))
    return corpus.briefings.create(user=user, title=_("Briefing of %s") % today)


@transaction.atomic
def add(corpus: Corpus, user: Any, chosen: Event | Document) -> Item:
    """To the end of the current briefing. What was removed from it comes back with its note."""
    # One at a time, or a double click would add twice.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    briefing = corpus.briefings.filter(user=user).first() or start(corpus, user)
    if isinstance(chosen, Event):
        event = current(chosen)
        if not (found := reports.of_events([event.pk]).get(event.pk)):
            raise Refused(_("This event has no reports left."))
        lead, same = found[0], briefing.items.filter(event=event)
        is_there = event in events_of(briefing).values()
    else:
        event, lead = None, reports.of_documents([chosen])[chosen.pk]
        same = briefing.items.filter(document__in=[one.id for one in lead.with_copies])
        is_there = same.filter(is_removed=False).exists()
    if is_there:
        raise Refused(_("That is in “%s” already.") % briefing)
    item = same.first() or Item(
        briefing=briefing, event=event, document_id=None if event else lead.id
    )
    item.headline, item.language = (event and event.title) or lead.headline, lead.language or ""
    item.position = briefing.items.aggregate(last=Max("position", default=0))["last"] + 1
    put_in(item)
    return item


def put_in(item: Item) -> None:
    if item.briefing.chosen.exclude(pk=item.pk).count() >= MOST_ITEMS:
        raise Refused(_("A briefing holds %d items. Start a new one.") % MOST_ITEMS)
    item.is_removed = False
    item.save()


@transaction.atomic
def move(item: Item, is_up: bool) -> None:
    """Change places with its neighbour, if it has one."""
    chosen = item.briefing.chosen
    above, below = (
        chosen.filter(position__lt=item.position),
        chosen.filter(position__gt=item.position),
    )
    if neighbour := above.last() if is_up else below.first():
        item.position, neighbour.position = neighbour.position, item.position
        Item.objects.bulk_update([item, neighbour], ["position"])
