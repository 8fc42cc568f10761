"""How well a profile has done: its precision over time, and what it may be missing."""

import hashlib
from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from portal.profiles.models import Match, Profile, Reason
from portal.profiles.past import Past

STEPS = 12  # of the chart, at most
OFFERED = 5  # near misses at a time
QUIET = 20  # matches after a vote on a near miss, before more are offered
EPOCH = date(1970, 1, 1)


class Step(NamedTuple):
    first: date | None  # None in an undated corpus
    last: date | None
    yeses: int
    votes: int

    @property
    def precision(self) -> float:
        return self.yeses / self.votes


class Missed(NamedTuple):
    documents: int  # the latest, which were looked at
    near: int  # near misses among them that have no vote
    offered: list[int]
    yeses: int  # and votes, on the near misses that were offered
    votes: int

    @property
    def estimate(self) -> int:
        return round(self.near * self.yeses / self.votes)


def precision(profile: Profile) -> list[Step]:
    """The verdicts on what the profile itself delivered, in the order of the documents."""
    own = profile.matches.exclude(reason=Reason.CHOSEN).values("document")
    votes = profile.votes.filter(document__in=own, is_sample=False).exclude(is_relevant=None)
    found = list(
        votes.order_by("document__day", "document").values_list("document__day", "is_relevant")
    )
    steps, size = defaultdict(list), max(5, -(-len(found) // STEPS))
    for at, row in enumerate(found):
        steps[min(at // size, max(len(found) // size - 1, 0))].append(row)
    return [
        Step(_date(rows[0][0]), _date(rows[-1][0]), sum(bool(row[1]) for row in rows), len(rows))
        for rows in steps.values()
    ]


def _date(day: float) -> date | None:
    return EPOCH + timedelta(int(day)) if day else None


def missed(past: Past) -> Missed:
    profile = past.profile
    near = {one.document.id for one in past.recent if one.is_near_miss}
    near -= set(profile.votes.values_list("document", flat=True))
    near -= set(profile.matches.firm().filter(document__in=near).values_list("document", flat=True))
    # Random, so that the votes speak for the rest; and fixed, so that reloading changes nothing.
    drawn = sorted(near, key=lambda pk: hashlib.sha1(f"{profile.pk} {pk}".encode()).digest())
    latest = profile.votes.filter(is_sample=True).exclude(is_relevant=None).order_by("-pk")[:50]
    verdicts = list(latest.values_list("is_relevant", flat=True))
    return Missed(len(past.window), len(near), drawn[:OFFERED], verdicts.count(True), len(verdicts))


def is_sample_due(profile: Profile) -> bool:
    last = profile.votes.filter(is_sample=True).order_by("-document").first()
    since = Match.objects.filter(profile=profile, document__gt=last.document_id if last else 0)
    return hasattr(profile, "learned") and since[QUIET - 1 : QUIET].exists()
