"""Bringing an inbox up to date, after its profile has been changed or has learned."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from catalog import rows
from catalog.corpus import changelog
from catalog.search.finding import Finder
from catalog.search.index import Index
from portal.profiles.deliveries import deliver_remaining
from portal.profiles.models import Learned, Match, Profile, Reason
from portal.profiles.past import Past, Verdict

RANKED = 1000  # the newest unread matches, which are ranked again after a vote


def refill(profile: Profile, learned: Learned | None, is_redefined: bool) -> None:
    """Judge its matches again, and add those that the past now offers. Nobody is alerted."""
    listed = profile.matches.annotate(is_voted=Match.objects.all().with_vote()).order_by("-day")
    judged = listed if is_redefined else listed.filter(is_read=False)[:RANKED]
    matches = {match.document_id: match for match in judged}
    finder = Finder(profile.corpus, Index(profile.corpus).reader(wait=is_redefined))
    past = Past(profile, learned, finder)
    lapsed, ranked = [], []
    for verdict in past.judge(matches) if is_redefined else _verdicts(past, matches):
        match = matches[verdict.document.id]
        if (is_loose := _looseness(match, verdict)) is None:
            lapsed.append(match.pk)
        else:
            ranked.append((verdict.score.value if verdict.score else 0, is_loose, match.pk))
    due = [] if profile.is_paused else [one.delivery for one in past.found if one.delivery]
    with transaction.atomic():
        changelog.lock(profile.corpus)
        stamp: Any = learned.stamp if learned else None
        unchanged = Profile.objects.filter(revision=profile.revision, pk=profile.pk)
        if not (unchanged if is_redefined else unchanged.filter(learned__stamp=stamp)).exists():
            return
        Match.objects.filter(pk__in=rows.among(lapsed)).delete()
        rows.update(Match, ["rank", "is_loose"], ranked)
        deliver_remaining(due[::-1])
        profile.matches.filter(document__in=rows.among(profile.examples)).update(is_read=True)


def _verdicts(past: Past, matches: dict[int, Any]) -> Iterable[Verdict]:
    """The index may be behind, so what would cost a match its place is checked on the document."""
    verdicts = {one.document.id: one for one in past.judge(matches)}
    kept = {
        pk for pk, one in verdicts.items() if _looseness(matches[pk], one) == matches[pk].is_loose
    }
    if (doubtful := verdicts.keys() - kept) and (past.criteria.asked or past.criteria.bars):
        exact = Past(past.profile, past.learned, Finder.of_stored(past.profile.corpus, doubtful))
        verdicts |= {one.document.id: one for one in exact.judge(doubtful)}
    return verdicts.values()


def _looseness(match: Any, verdict: Verdict) -> bool | None:
    """None if it leaves the inbox."""
    if verdict.is_barred:
        return None
    if match.is_voted or verdict.is_firm:
        return False
    if match.reason == Reason.STORY:
        return match.is_loose
    return True if verdict.delivery else None
