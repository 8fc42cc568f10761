"""Inboxes, votes and examples, when a deletion or an edit changes which copy stands for a text."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.db.models import F

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.copies import with_copies
from catalog.corpus.models import Corpus, Document
from catalog.search.finding import Finder
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import apply_votes
from portal.profiles.models import Match, Profile, Reason, Saved, Story, Vote


@contextmanager
def handing_down(corpus: Corpus, heirs: Mapping[int, int]) -> Iterator[None]:
    """Around the deletion of these documents, each given with the original that its text keeps."""
    if not heirs:
        yield
        return
    matches = Match.objects.filter(profile__in=corpus.profiles.values("pk"))
    move(matches, "profile", "original", heirs)
    lost = list(Match.objects.filter(document__in=rows.among(heirs)))
    move(Vote.objects.all(), "profile", "document", heirs)
    move(Saved.objects.all(), "user", "document", heirs)
    move(Story.examples.through.objects.all(), "story", "document", heirs)
    for pk, examples in corpus.profiles.exclude(examples=[]).values_list("pk", "examples"):
        if not heirs.keys().isdisjoint(examples):
            kept = list(dict.fromkeys(heirs.get(one, one) for one in examples))
            Profile.objects.filter(pk=pk).update(examples=kept, revision=F("revision") + 1)
    yield
    replace(corpus, lost)


def move(owned: Any, owner: str, field: str, heirs: Mapping[int, int]) -> None:
    """Have the rows name the heirs. An owner who has a row for the heir keeps that one."""
    named = owned.filter(**{f"{field}__in": rows.among([*heirs, *heirs.values()])})
    found = list(named.order_by("pk").values_list("pk", owner, field))
    taken = {row[1:] for row in found}
    moves = {(by, heirs[of]): pk for pk, by, of in found if of in heirs}
    rows.update(owned.model, [field], ((to[1], pk) for to, pk in moves.items() if to not in taken))


def replace(corpus: Corpus, lost: Collection[Match], judged: Collection[int] = ()) -> None:
    """Put each withdrawn match back with the first copy that fits, other than the `judged` ones."""
    if not lost:
        return
    others = with_copies(one.original for one in lost).exclude(pk__in=rows.among(judged))
    alike = defaultdict(list)
    for one in others.order_by("sequence").only("duplicate_of", "day"):
        alike[one.original_id].append(one)
    if not (ids := [one.pk for some in alike.values() for one in some]):
        return
    finder, kept = Finder.of_stored(corpus, ids), []
    profiles = Profile.objects.filter(pk__in=rows.among({one.profile_id for one in lost}))
    criteria = {profile.pk: Criteria(profile, finder) for profile in profiles}
    votes = Vote.objects.filter(document__in=rows.among(ids))
    voted = set(votes.values_list("profile", "document"))
    for match in lost:
        if heir := _fitting(match, alike[match.original], criteria[match.profile_id], voted):
            match.document_id, match.day = heir.pk, heir.day
            kept.append(match)
    Match.objects.bulk_create(kept, ignore_conflicts=True)
    back = Match.objects.filter(document__in=rows.among(one.document_id for one in kept))
    apply_votes(back.filter(profile__in=rows.among(criteria)), alike)


def _fitting(
    match: Match, copies: list[Document], criteria: Criteria, voted: set[tuple[int, int]]
) -> Document | None:
    """A copy has a source, a date and categories of its own. A vote overrules only the query."""
    ids = [one.pk for one in copies]
    fit = set(ids) - criteria.barred(ids)
    is_voted = any((match.profile_id, pk) in voted for pk in ids)
    if fit and match.reason == Reason.ASKED and criteria.asked and not is_voted:
        fit &= criteria.finder.reader.among(criteria.asked, ids)
    return next((one for one in copies if one.pk in fit), None)


def refold_matches(batch: Batch) -> None:
    """The pipeline's stage for edited documents, whose date or original may have changed."""
    now = {entry.id: (entry.duplicate_of or entry.id, entry.day) for entry in batch.entries}

    def write() -> None:
        matches = Match.objects.filter(document__in=rows.among(now))
        stale = [one for one in matches if (one.original, one.day) != now[one.document_id]]
        left = [copy(one) for one in stale if one.original != now[one.document_id][0]]
        for one in stale:
            one.original, one.day = now[one.document_id]
        Match.objects.filter(pk__in=rows.among(one.pk for one in stale)).delete()
        Match.objects.bulk_create(stale, ignore_conflicts=True)  # unless its original has one
        for one in left:
            one.pk = None
        replace(batch.corpus, left, judged=now)

    batch.writes.append(write)
