"""Merging, splitting and renaming events and topics, with undo."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.topics import editing
from catalog.topics.models import Event, Topic
from portal.changes import undo
from portal.changes.models import Edit
from portal.profiles.models import Story


def _settled(group: Any) -> Any:
    """As it is now, with other writers kept waiting."""
    changelog.lock(group.corpus)
    return editing.current(type(group).objects.get(pk=group.pk))


def _take(corpus: Corpus, steps: list[editing.Step]) -> None:
    """Followers' trackers are made afresh, from what their events hold now."""
    editing.take(corpus, steps)
    Story.objects.filter(profile__corpus=corpus).update(tracker=b"", revision=F("revision") + 1)


def _named(group: Event | Topic) -> undo.Summary:
    return undo.phrase(_("event %d") if isinstance(group, Event) else _("topic %d"), group.pk)


def _log(user: Any, corpus: Corpus, summary: undo.Summary, steps: list[editing.Step]) -> Edit:
    _take(corpus, steps)
    return undo.log(corpus, user, summary, take_back, steps=steps)


@transaction.atomic
def rename(user: Any, group: Event | Topic, title: str) -> Edit:
    group = _settled(group)
    text = _("Named %(group)s “%(title)s”") if title else _("Took the name off %(group)s")
    summary = undo.phrase(text, {"group": _named(group), "title": title})
    return _log(user, group.corpus, summary, editing.rename(group, title))


@transaction.atomic
def move(user: Any, source: Any, members: Collection[int] | None, target: Any = None) -> Edit:
    """Move an event's documents or a topic's events. All of them is a merge; no target, a split."""
    source, target = _settled(source), target and _settled(target)
    is_event = isinstance(source, Event)
    held = (
        source.reports.filter(document__duplicate_of=None)
        if is_event
        else source.events.filter(merged_into=None)
    )
    everyone = set(held.values_list("pk", flat=True))
    chosen = everyone if members is None else everyone & set(members)
    if not chosen:
        raise ValidationError(_("Tick what you want to move."))
    if target == source:
        raise ValidationError(_("Choose another one to move it to."))
    if not target and chosen == everyone:
        raise ValidationError(_("To split it, leave something unticked."))
    steps = (editing.move_documents if is_event else editing.move_events)(source, chosen, target)
    summary = _moved(source, target, None if chosen == everyone else len(chosen))
    return _log(user, source.corpus, summary, steps)


def _moved(source: Event | Topic, target: Event | Topic | None, count: int | None) -> undo.Summary:
    """Without a count, all that it held."""
    if count is None:
        text = _("Merged %(source)s into %(target)s")
    elif isinstance(source, Event):
        text = ngettext_lazy(
            "Moved %(count)d document from %(source)s to %(target)s",
            "Moved %(count)d documents from %(source)s to %(target)s",
            count,
        )
    else:
        text = ngettext_lazy(
            "Moved %(count)d event from %(source)s to %(target)s",
            "Moved %(count)d events from %(source)s to %(target)s",
            count,
        )
    names = {"source": _named(source), "target": _named(target) if target else _("a new one")}
    return undo.phrase(text, {"count": count, **names})


def take_back(corpus: Corpus, steps: list[list[Any]]) -> None:
    try:
        _take(corpus, editing.backwards(steps))
    except editing.Outdated:
        raise undo.CannotUndo(
            _("They have been regrouped since. Undo the later changes first.")
        ) from None
