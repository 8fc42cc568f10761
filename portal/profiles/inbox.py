"""Matches as an inbox lists them: in order, each event once, and copies folded."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

from django.db.models import F, OuterRef, Q, Subquery, prefetch_related_objects

from catalog.rows import among, count_up_to
from catalog.topics.models import Report
from portal.profiles.models import UNREAD, Match, Matches, Profile, Vote

FIRST_STORY = 0.5  # the novelty from which a document counts as one
COUNTED = 999  # unread matches; of more, a page says only that there are more
FIRST_READ = 100  # matches, and four times as many each time after


def first_stories(matches: Matches) -> Matches:
    return matches.filter(document__report__novelty__gte=FIRST_STORY)


def narrowed(matches: Matches, asked: Container[str]) -> Matches:
    """By the choices above an inbox."""
    rejected = matches.filter(matches.with_vote(is_relevant=False))
    listed = rejected if "rejected" in asked else matches.listed()
    listed = listed.unread() if "unread" in asked else listed
    return first_stories(listed) if "first" in asked else listed


def count_unread(matches: Matches) -> int:
    """Each document once."""
    return count_up_to(COUNTED, matches.unread().values("original").distinct())


def count_rejected(profiles: Iterable[Profile]) -> int:
    """From the votes, which are far fewer than the matches."""
    noes = Vote.objects.filter(profile__in=profiles, is_relevant=False)
    return noes.filter(document__matches__profile=F("profile")).count()


def _with_events(matches: Matches) -> Any:
    return matches.annotate(
        event=Subquery(Report.objects.filter(pk=OuterRef("document")).values("event"))
    )


def ordered(matches: Matches, best_first: bool) -> Iterator[Any]:
    """Best first puts the unread before the rest, which stay in the order of their dates.

    An index gives each part in its order, so the first page does not wait for a sort of them all.
    """
    for is_loose in (False, True):
        parts = [matches.filter(is_loose=is_loose).order_by("-day", "-pk")]
        if best_first:
            unread = matches.filter(UNREAD, is_loose__in=[is_loose])
            parts = [unread.order_by("-rank", "-day", "-pk"), parts[0].filter(is_read=True)]
        for part in map(_with_events, parts):
            start, size = 0, FIRST_READ
            while size:
                yield from (found := list(part[start : start + size]))
                start, size = start + size, 4 * size if len(found) == size else 0


def _place(match: Match, best_first: bool) -> tuple[Any, ...]:
    best = (match.is_read, 0 if match.is_read else -match.rank) if best_first else ()
    return *best, -match.day, -match.pk


def _key(match: Any, by_event: bool) -> tuple[bool, int]:
    return match.is_loose, match.event if by_event and match.event else -match.original


def leads(matches: Iterable[Match], by_event: bool) -> Iterator[Match]:
    """The first of each event, of `ordered` matches."""
    seen = set()
    for match in matches:
        if (key := _key(match, by_event)) not in seen:
            seen.add(key)
            yield match


def entries(
    matches: Matches, shown: list[Any], best_first: bool, by_event: bool
) -> list[list[Match]]:
    """Each of the leads, with the other matches that it stands for."""
    reports = Report.objects.filter(event__in=among(m.event for m in shown if by_event and m.event))
    of_events = Match.objects.filter(document__in=reports.values("pk")).values("pk")
    related = Q(pk__in=of_events), Q(original__in=among(match.original for match in shown))
    members = defaultdict(list)
    found = {match for some in related for match in _with_events(matches.filter(some))}
    for match in sorted(found, key=lambda match: _place(match, best_first)):
        members[_key(match, by_event)].append(match)
    prefetch_related_objects(shown, "profile")
    return [[one, *(m for m in members[_key(one, by_event)] if m.pk != one.pk)] for one in shown]
