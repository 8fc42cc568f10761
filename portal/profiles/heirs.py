"""Inboxes, votes and examples, when a deletion or an edit changes which copy is the original."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F

from catalog import rows
from catalog.corpus.batch import Batch
from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from portal.profiles.criteria import Criteria
from portal.profiles.models import Match, Profile, Story, Vote


def hand_down(corpus: Corpus, heirs: Mapping[int, int]) -> None:
    """By original, in the transaction that is about to delete them."""
    if not heirs:
        return
    _move(Vote.objects.all(), "profile", "document", heirs)
    _move(Story.examples.through.objects.all(), "story", "document", heirs)
    for pk, examples in corpus.profiles.exclude(examples=[]).values_list("pk", "examples"):
        if not heirs.keys().isdisjoint(examples):
            kept = list(dict.fromkeys(heirs.get(one, one) for one in examples))
            Profile.objects.filter(pk=pk).update(examples=kept, revision=F("revision") + 1)
    matches = Match.objects.filter(profile__in=corpus.profiles.values("pk"))
    _move(matches, "profile", "original", heirs)
    if moved := _move(Match.objects.all(), "profile", "document", heirs):
        _settle(corpus, moved)


def _move(owned: Any, owner: str, field: str, heirs: Mapping[int, int]) -> list[int]:
    """Gives the rows that now name an heir. An owner who has a row for the heir keeps that one."""
    named = owned.filter(**{f"{field}__in": rows.among([*heirs, *heirs.values()])})
    found = list(named.values_list("pk", owner, field))
    taken = {row[1:] for row in found}
    moves = [
        (heirs[of], pk) for pk, by, of in found if of in heirs and (by, heirs[of]) not in taken
    ]
    rows.update(owned.model, [field], moves)
    return [pk for _, pk in moves]


def _settle(corpus: Corpus, moved: list[int]) -> None:
    """A copy has a date of its own, and a source that a profile's limits may keep out."""
    matches = Match.objects.filter(pk__in=rows.among(moved))
    rows.update(Match, ["day"], list(matches.values_list("document__day", "pk")))
    ids = set(matches.values_list("document", flat=True))
    finder = Finder.of_stored(corpus, ids)
    for profile in Profile.objects.filter(pk__in=matches.values("profile")):
        barred = Criteria(profile, finder).barred(ids)
        matches.filter(profile=profile, document__in=rows.among(barred)).delete()


def refold_matches(batch: Batch) -> None:
    """The pipeline's stage for edited documents that have become copies, or stopped being ones."""
    originals = {entry.id: entry.duplicate_of or entry.id for entry in batch.entries}

    def write() -> None:
        matches = Match.objects.filter(document__in=rows.among(originals))
        stale = [one for one in matches if one.original != originals[one.document_id]]
        for one in stale:
            one.original = originals[one.document_id]
        Match.objects.filter(pk__in=rows.among(one.pk for one in stale)).delete()
        Match.objects.bulk_create(stale, ignore_conflicts=True)  # unless its original has one

    batch.writes.append(write)
