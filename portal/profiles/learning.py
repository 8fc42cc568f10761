"""From a profile's rows to its learned weights, and from those to scores."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from catalog import rows
from catalog.corpus import order
from catalog.corpus.models import Corpus
from engine.filtering.settings import Settings
from engine.search import query
from engine.text.tokens import Text, Tokens, has_weight
from portal.profiles.deliveries import Known, Score, read
from portal.profiles.models import Learned, Profile

if TYPE_CHECKING:
    from engine.filtering.backdrop import Backdrop
    from engine.filtering.learning import Lesson
    from engine.filtering.matcher import Matcher

Pair = tuple[int, int]  # of a profile and a document

# The latest of each corpus in this process, with what it was made from.
_backdrops: dict[uuid.UUID, tuple[object, "Backdrop"]] = {}
_matchers: dict[uuid.UUID, tuple[object, "Matcher"]] = {}


def learns(profile: Profile) -> bool:
    """Votes on a profile that only follows a story go to its tracker alone."""
    if profile.description or profile.examples or profile.pinned:
        return True
    is_asking = bool(profile.pk and (profile.query or profile.subjects))
    return is_asking and profile.votes.exclude(is_relevant=None).exists()


def weights_of(profile: Profile) -> bytes | None:
    stored = Learned.objects.filter(pk=profile.pk).values_list("weights", flat=True).first()
    return None if stored is None else bytes(stored)


class Learner:
    """For one corpus. `fresh` documents, by sequence number, are newer than the stored ones."""

    def __init__(self, corpus: Corpus, fresh: Mapping[int, Known] | None = None) -> None:
        self.corpus, self._fresh, cursor = corpus, fresh or {}, order.cursor_of(corpus)
        self._total = max(cursor.processed, *self._fresh, 0)
        # While old documents are being gone over again, their tokens may be of two versions.
        self._version = "" if cursor.stale else corpus.lexicon.version

    @cached_property
    def backdrop(self) -> "Backdrop":
        from engine.filtering.backdrop import Backdrop, positions

        known = _backdrops.get(self.corpus.uuid)
        if not known or known[0] != self._basis:
            stored = self.corpus.documents.filter(
                sequence__in=rows.among(positions(self._basis[0]))
            )
            ids = stored.order_by("sequence").values_list("pk", flat=True)
            known = _backdrops[self.corpus.uuid] = self._basis, Backdrop.of(self._tokens(ids))
        return known[1]

    @cached_property
    def _basis(self) -> tuple[int, str]:
        from engine.filtering.backdrop import milestone

        return milestone(self._total), self._version

    def _known(self, ids: Iterable[int]) -> dict[int, Known]:
        fresh = {one.id: one for one in self._fresh.values()}
        return read(pk for pk in ids if pk not in fresh) | fresh

    def _tokens(self, ids: Iterable[int]) -> list[Tokens]:
        ids = list(ids)
        known = self._known(ids)
        return [known[pk].tokens for pk in ids if pk in known]

    def analyse(self, texts: Iterable[str]) -> list[Tokens]:
        from engine.text.analysis import analyser_for

        return analyser_for(self.corpus.lexicon)([Text(text=one) for one in texts if one.strip()])

    def terms(self, texts: Iterable[str]) -> list[str]:
        return [t for one in self.analyse(texts) for t in one.terms.split() if has_weight(t)]

    def lesson(self, profile: Profile) -> "Lesson":
        from engine.filtering.learning import MOST_VOTES, Lesson

        verdicts = []
        if profile.pk:
            latest = profile.votes.exclude(is_relevant=None).order_by("-pk")[:MOST_VOTES]
            verdicts = list(latest.values_list("document", "is_relevant"))[::-1]
        known = self._known(pk for pk, _ in verdicts)
        return Lesson(
            descriptions=self.analyse(profile.description.splitlines()),
            examples=self._tokens(profile.examples),
            votes=[(known[pk].tokens, bool(verdict)) for pk, verdict in verdicts if pk in known],
            pinned=list(profile.pinned),
            struck=list(profile.struck),
            asked=self.terms(query.subjects(query.parse(profile.query))),
        )

    def learn(self, profile: Profile) -> Learned | None:
        """Unsaved. None if the profile has nothing to learn from."""
        if not learns(profile):
            return None
        from engine.filtering.learning import learn

        settings = Settings(**profile.options)
        if not (profile.description or profile.examples):
            # Whoever wrote only a query wants little beside it.
            settings = replace(settings, eagerness=settings.eagerness - 1)
        weights = learn(self.lesson(profile), self.backdrop, settings)
        size, stamp = len(self.backdrop), uuid.uuid4()
        return Learned(profile.pk, stamp, size, self._version, weights)

    def is_outdated(self, backdrop: int, version: str) -> bool:
        """Of what was learned against a backdrop of that size, from that version of the words."""
        return len(self.backdrop) >= max(2 * backdrop, 1) or self._version not in ("", version)

    def matcher(self, stamps: Mapping[int, uuid.UUID], unsaved: Mapping[int, bytes]) -> "Matcher":
        """For the profiles in that order. Their weights are read only when some have changed."""
        from engine.filtering.matcher import Matcher

        key = dict(stamps), self._basis
        known = _matchers.get(self.corpus.uuid)
        if not known or known[0] != key:
            stored = Learned.objects.filter(pk__in=rows.among(stamps)).values_list("pk", "weights")
            weights = {pk: bytes(one) for pk, one in stored} | dict(unsaved)
            nothing = self.nothing
            made = Matcher([weights.get(pk, nothing) for pk in stamps], self.backdrop)
            known = _matchers[self.corpus.uuid] = key, made
        return known[1]

    @property
    def nothing(self) -> bytes:
        """The weights of a profile that has been deleted meanwhile."""
        from engine.filtering.learning import Lesson, learn

        return learn(Lesson(), self.backdrop, Settings())


def scores(
    matcher: "Matcher", profiles: Sequence[int], documents: Sequence[Known], also: Iterable[Pair]
) -> dict[Pair, Score]:
    """Of the pairs that the learner delivers, and of those in `also`."""
    row = {pk: at for at, pk in enumerate(profiles)}
    column = {one.id: at for at, one in enumerate(documents)}
    wanted = {(row[profile], column[pk]) for profile, pk in also if profile in row}
    found = matcher.match([one.tokens for one in documents], sorted(wanted))
    return {
        (profiles[at], documents[place].id): Score(value, is_unwanted)
        for at, place, value, is_unwanted in zip(*(part.tolist() for part in found), strict=True)
        if value >= 0 or (at, place) in wanted
    }
