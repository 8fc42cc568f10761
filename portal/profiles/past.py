"""One profile, saved or not, against the documents that the corpus already holds."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from catalog import rows
from catalog.search.finding import Finder
from engine.filtering.settings import NEAR
from engine.search.index import all_of, between, having
from engine.text.tokens import Tokens
from portal.profiles import abroad, learning
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import BACKFILL, Delivery, Known, Score, decide, read
from portal.profiles.learning import Learner
from portal.profiles.models import Learned, Profile

if TYPE_CHECKING:
    from engine.filtering.words import Word

WINDOW = 2000  # the newest documents, which are all scored; older ones are searched for


class Verdict(NamedTuple):
    document: Known
    is_barred: bool
    is_asked: bool
    score: Score | None
    delivery: Delivery | None

    @property
    def is_firm(self) -> bool:
        return bool(self.delivery and not self.delivery.is_loose)

    @property
    def reason(self) -> str:
        return self.delivery.reason if self.delivery else ""

    @property
    def is_near_miss(self) -> bool:
        is_near = bool(self.score and self.score.value > -NEAR)
        return is_near and not (self.is_firm or self.is_barred)


class Past:
    def __init__(self, profile: Profile, learned: Learned | None, finder: Finder) -> None:
        self.profile, self.learned, self.finder = profile, learned, finder
        self.weights = bytes(learned.weights) if learned else None
        self.criteria, self.learner = Criteria(profile, finder), Learner(profile.corpus)

    def judge(self, ids: Iterable[int]) -> Iterator[Verdict]:
        """Oldest first within each chunk. Documents that have not been analysed are left out."""
        asking, reader, pk = self.criteria.asked, self.finder.reader, self.profile.pk or 0
        for chunk in rows.chunked(ids):
            documents = sorted(read(chunk).values(), key=lambda one: (one.day, one.id))
            asked = reader.among(asking, chunk) if asking else set()
            barred, scores = self.criteria.barred(chunk), self._scores(documents)
            for one in documents:
                facts = one.id in asked, scores.get(one.id)
                delivery = None if one.id in barred else decide(pk, one, *facts)
                yield Verdict(one, one.id in barred, *facts, delivery)

    def _scores(self, documents: list[Known]) -> dict[int, Score]:
        if not self.learned:
            return {}
        scorer = self.learner.scorer([self.learned])
        found = learning.scores(scorer, [0], documents, ((0, one.id) for one in documents))
        return {pk: score for (_, pk), score in found.items()}

    @cached_property
    def words(self) -> list["Word"]:
        """What it has learned, strongest first."""
        if self.weights is None:
            return []
        from engine.filtering.words import learned_words

        lesson = self.learner.lesson(self.profile)
        pinned = self.learner.analyse(self.profile.pinned.values())
        taught = [*lesson.descriptions, *lesson.examples, *(one for one, _ in lesson.votes)]
        return learned_words(self.weights, self.learner.backdrop, [*taught, *pinned])

    @cached_property
    def window(self) -> list[int]:
        """The newest documents that nothing bars, copies folded."""
        return list(self.finder.reader.find(self.criteria.allowed, WINDOW, "newest").values())

    @cached_property
    def recent(self) -> list[Verdict]:
        """On the window; without a learner, only on what is asked for in it."""
        if self.weights is not None:
            return list(self.judge(self.window))
        asked = self.criteria.asked
        return list(self.judge(self.finder.reader.among(asked, self.window))) if asked else []

    @cached_property
    def found(self) -> list[Verdict]:
        """What an inbox starts with, newest first."""
        reader, allowed, older = self.finder.reader, self.criteria.allowed, set[int]()
        if asked := self.criteria.asked:
            older.update(reader.find(all_of([asked, allowed]), BACKFILL, "newest").values())
        if len(self.window) == WINDOW and (liked := [w.term for w in self.words if w.weight > 0]):
            alike = self.finder.evaluator.resembling(Tokens("", "", " ".join(liked[:25])))
            older.update(reader.find(all_of([alike, allowed]), BACKFILL).values())
        if len(self.window) == WINDOW and self.learned and self.learned.gist:
            older |= abroad.candidates(self.profile.corpus, bytes(self.learned.gist))
        verdicts = [*self.recent, *self.judge(older - {one.document.id for one in self.recent})]
        verdicts.sort(key=lambda one: (one.document.day, one.document.id))
        firsts = {one.delivery.original: one for one in reversed(verdicts) if one.delivery}
        return list(firsts.values())[:BACKFILL]

    @cached_property
    def days(self) -> int:
        """On how many days within the window's span the corpus has documents; 0 if undated."""
        reader, today = self.finder.reader, self.finder.today
        dates = reader.tally(having("id", *self.window), "day", WINDOW)
        if not (dates and today):
            return 0
        span = between(date.fromordinal(min(dates)), today)
        return len(reader.estimate(span, "day", 10 * WINDOW))
