"""Matches as an inbox lists them: in order, each event once, and copies folded."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

from django.db.models import Case, F, Q, When

from portal.profiles.models import Match, Matches

FIRST_STORY = 0.5  # the novelty from which a document counts as one


def first_stories(matches: Matches) -> Matches:
    return matches.filter(document__report__novelty__gte=FIRST_STORY)


def narrowed(matches: Matches, asked: Container[str]) -> Matches:
    """By the choices above an inbox."""
    rejected = matches.filter(matches.with_vote(is_relevant=False))
    listed = rejected if "rejected" in asked else matches.listed()
    listed = listed.unread() if "unread" in asked else listed
    return first_stories(listed) if "first" in asked else listed


def ordered(matches: Matches, best_first: bool) -> Any:
    """Best first puts the unread before the rest, which stay in the order of their dates."""
    rank = Case(When(is_read=False, then=F("rank")), default=0.0)
    best: list[Any] = ["is_read", rank.desc()] if best_first else []
    with_events = matches.annotate(event=F("document__report__event"))
    return with_events.order_by("is_loose", *best, "-day", "-pk")


def _key(match: Any, by_event: bool) -> tuple[bool, int]:
    return match.is_loose, match.event if by_event and match.event else -match.original


def leads(matches: Any, by_event: bool) -> Iterator[Match]:
    """The first of each event, of `ordered` matches."""
    seen = set()
    for match in matches.iterator(chunk_size=100):
        if (key := _key(match, by_event)) not in seen:
            seen.add(key)
            yield match


def entries(matches: Any, shown: list[Any], by_event: bool) -> list[list[Match]]:
    """Each of the leads, with the other matches that it stands for."""
    related = Q(original__in=[match.original for match in shown])
    if by_event:
        related |= Q(event__in=[match.event for match in shown if match.event])
    members = defaultdict(list)
    for match in matches.filter(related):
        members[_key(match, by_event)].append(match)
    return [[one, *(m for m in members[_key(one, by_event)] if m.pk != one.pk)] for one in shown]
