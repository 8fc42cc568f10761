"""From a profile's rows to its learned weights, and from those to scores."""

import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from catalog import rows
from catalog.corpus import order
from catalog.corpus.models import Corpus
from catalog.meaning import embedding, encoding
from engine.filtering.settings import Settings
from engine.search import query
from engine.text.tokens import Text, Tokens, has_weight
from portal.profiles import abroad
from portal.profiles.deliveries import Known, Score, read
from portal.profiles.models import Learned, Profile

if TYPE_CHECKING:
    from engine.arrays import Floats
    from engine.filtering.backdrop import Backdrop
    from engine.filtering.gist import Gists
    from engine.filtering.learning import Lesson
    from engine.filtering.matcher import Matcher

Made = TypeVar("Made")
Pair = tuple[int, int]  # of a profile and a document


class Scorer(NamedTuple):
    """For some profiles, in order."""

    words: "Matcher"
    meaning: "Gists"


_kept: dict[tuple[uuid.UUID, str], tuple[object, Any]] = {}


def _latest(corpus: Corpus, name: str, basis: object, make: Callable[[], Made]) -> Made:
    """This process keeps one of each name for a corpus, until what it was made from changes."""
    known = _kept.get((corpus.uuid, name))
    if not known or known[0] != basis:
        known = _kept[corpus.uuid, name] = basis, make()
    return known[1]


def learns(profile: Profile) -> bool:
    """Votes on a profile that only follows a story go to its tracker alone."""
    if profile.description or profile.examples or profile.pinned:
        return True
    is_asking = bool(profile.pk and (profile.query or profile.subjects))
    return is_asking and profile.votes.exclude(is_relevant=None).exists()


class Learner:
    """For one corpus. `fresh` documents, by sequence number, are newer than the stored ones."""

    def __init__(self, corpus: Corpus, fresh: Mapping[int, Known] | None = None) -> None:
        self.corpus, self._fresh, cursor = corpus, fresh or {}, order.cursor_of(corpus)
        self._total = max(cursor.processed, *self._fresh, 0)
        # While old documents are being gone over again, their tokens may be of two versions.
        self._version = "" if cursor.stale else corpus.lexicon.version

    @cached_property
    def backdrop(self) -> "Backdrop":
        from engine.filtering.backdrop import Backdrop

        def make() -> Backdrop:
            return Backdrop.of(self._tokens(self._sample()))

        return _latest(self.corpus, "backdrop", self._basis, make)

    @cached_property
    def model(self) -> str:
        return abroad.model_of(self.corpus)

    @property
    def _usual_meanings(self) -> "Floats":
        """The backdrop's vectors."""

        def make() -> "Floats":
            found = embedding.vectors(self._sample())
            return found[found.any(axis=1)]

        return _latest(self.corpus, "meanings", (self._basis[0], self.model), make)

    def _sample(self) -> list[int]:
        from engine.filtering.backdrop import positions

        stored = self.corpus.documents.filter(sequence__in=rows.among(positions(self._basis[0])))
        return list(stored.order_by("sequence").values_list("pk", flat=True))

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
        return self._lesson(profile)[0]

    def _lesson(self, profile: Profile) -> tuple["Lesson", list[int]]:
        """With the documents of its votes."""
        from engine.filtering.learning import MOST_VOTES, Lesson

        verdicts = []
        if profile.pk:
            latest = profile.votes.exclude(is_relevant=None).order_by("-pk")[:MOST_VOTES]
            verdicts = list(latest.values_list("document", "is_relevant"))[::-1]
        known = self._known(pk for pk, _ in verdicts)
        lesson = Lesson(
            descriptions=self.analyse(profile.description.splitlines()),
            examples=self._tokens(profile.examples),
            votes=[(known[pk].tokens, bool(verdict)) for pk, verdict in verdicts if pk in known],
            pinned=list(profile.pinned),
            struck=list(profile.struck),
            asked=self.terms(query.subjects(query.parse(profile.query))),
        )
        return lesson, [pk for pk, _ in verdicts if pk in known]

    def learn(self, profile: Profile) -> Learned | None:
        """Unsaved. None if the profile has nothing to learn from."""
        if not learns(profile):
            return None
        from engine.filtering.learning import learn

        settings = Settings(**profile.options)
        if not (profile.description or profile.examples):
            # Whoever wrote only a query wants little beside it.
            settings = replace(settings, eagerness=settings.eagerness - 1)
        lesson, voted = self._lesson(profile)
        weights = learn(lesson, self.backdrop, settings)
        gist = self._gist(profile, lesson, voted, settings) if self.model else b""
        basis = {"backdrop": len(self.backdrop), "version": self._version, "model": self.model}
        return Learned(pk=profile.pk, stamp=uuid.uuid4(), weights=weights, gist=gist, **basis)

    def _gist(
        self, profile: Profile, lesson: "Lesson", voted: list[int], settings: Settings
    ) -> bytes:
        from engine.filtering.gist import Meanings, learn_gist

        lines = [one for one in profile.description.splitlines() if one.strip()]
        examples, votes = embedding.vectors(profile.examples), embedding.vectors(voted)
        described = encoding.encode(lines) if lines else votes[:0]  # and the model is not loaded
        meanings = Meanings(described, examples[examples.any(axis=1)], votes)
        return learn_gist(lesson, meanings, self._usual_meanings, settings)

    def is_outdated(self, backdrop: int, version: str, model: str) -> bool:
        """Of what was learned against a backdrop of that size, from that version of the words."""
        has_grown = len(self.backdrop) >= max(2 * backdrop, 1)
        return has_grown or self._version not in ("", version) or model != self.model

    def scorer(self, learned: Sequence[Learned]) -> Scorer:
        from engine.filtering.gist import Gists
        from engine.filtering.matcher import Matcher

        gists = [bytes(one.gist) if one.model == self.model else b"" for one in learned]
        return Scorer(Matcher([bytes(one.weights) for one in learned], self.backdrop), Gists(gists))

    def scorer_of(self, stamps: Mapping[int, uuid.UUID], unsaved: Iterable[Learned]) -> Scorer:
        """For the profiles in that order. Their weights are read only when some have changed."""

        def make() -> Scorer:
            stored = Learned.objects.filter(pk__in=rows.among(stamps))
            found, nothing = {one.pk: one for one in (*stored, *unsaved)}, self.nothing
            return self.scorer([found.get(pk, nothing) for pk in stamps])

        return _latest(self.corpus, "scorer", (dict(stamps), self._basis, self.model), make)

    @property
    def nothing(self) -> Learned:
        """The weights of a profile that has been deleted meanwhile."""
        from engine.filtering.learning import Lesson, learn

        return Learned(weights=learn(Lesson(), self.backdrop, Settings()))


def scores(
    scorer: Scorer, profiles: Sequence[int], documents: Sequence[Known], also: Iterable[Pair]
) -> dict[Pair, Score]:
    """Of the pairs that the learner delivers, and of those in `also`."""
    row = {pk: at for at, pk in enumerate(profiles)}
    column = {one.id: at for at, one in enumerate(documents)}
    wanted = {(row[profile], column[pk]) for profile, pk in also if profile in row}
    found = scorer.words.match([one.tokens for one in documents], sorted(wanted))
    scored = {
        (profiles[at], documents[place].id): Score(value, is_unwanted)
        for at, place, value, is_unwanted in zip(*(part.tolist() for part in found), strict=True)
        if value >= 0 or (at, place) in wanted
    }
    languages, gists = [one.tokens.language for one in documents], scorer.meaning
    if any(gists.judges(at, language) for language in set(languages) for at in gists.facets):
        for at, place, value in gists.match(embedding.vectors(column), languages, list(wanted)):
            pair = profiles[at], documents[place].id
            words = scored.get(pair)
            if not words or words.value < min(value, 0):
                scored[pair] = Score(value, bool(words and words.is_unwanted and value < 0), True)
    return scored
