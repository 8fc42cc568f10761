"""Filers that use meaning, beside the one that has only words, and which takes which document.

Each has its own confidences, thresholds and held-out figures, as they are not equally good.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, pack, unpack
from engine.classify.blend import SHARES, Blend, merits, misfit
from engine.classify.examples import Example, Suggestion
from engine.classify.filer import NO_VECTORS, Filer
from engine.classify.held_out import HeldOut
from engine.classify.hints import main_languages
from engine.classify.judge import Judge
from engine.classify.parts import named, part
from engine.classify.reader import Reading
from engine.classify.sense import Sense, Vectors
from engine.classify.space import BATCH
from engine.classify.training import Evidence
from engine.crew import Crew
from engine.text.tokens import Tokens
from engine.vectors.similarity import squared_lengths

FORMAT = 1
FEWEST_TO_REFUSE = 200  # held-out examples; with fewer, a blend's loss of F1 is chance
CHANCE = 0.3  # the standard deviation of a gain where two filers differ on one example in ten

# The share of a document's weight that the word model must know: in a language of the examples,
# and in another, which may be a wrong guess at the language or have many examples all the same.
KNOWN_AT_HOME, KNOWN_ABROAD = 0.02, 0.5


class Turn(NamedTuple):
    """The documents that one filer takes, and their positions among all."""

    filer: Filer
    positions: Sequence[int]
    documents: Sequence[Tokens]
    vectors: Floats = NO_VECTORS

    def file(
        self, limits: Mapping[int, float], without: Collection[int] = ()
    ) -> Iterator[tuple[int, list[Suggestion]]]:
        found = self.filer.file(self.documents, limits, without, self.vectors)
        return zip(self.positions, found, strict=True)


@dataclass(frozen=True)
class Panel:
    model: str  # that gave the vectors
    languages: list[str]  # of the examples
    words: Filer
    both: Filer  # the same as `words` where meaning did not help
    meaning: Filer

    @classmethod
    def learn(
        cls,
        words: Filer,
        evidence: Evidence,
        examples: Sequence[Example],
        vectors: Vectors,
        crew: Crew,
    ) -> "Panel":
        targets, dealt, trial, familiar = evidence
        sense, sensing = Sense.learn(vectors, targets, dealt, trial.rows)

        def tried(share: float) -> tuple[Filer, Floats]:
            blend = Blend(sense, share, words.thresholds)
            reading = blend.mix(Reading(trial.scores, familiar, familiar), sensing)
            own = trial._replace(scores=reading.scores)
            judge = Judge.fit(own, targets, words.judge.nesting, has_floor=True)
            verdicts = judge.verdicts(reading.scores, reading.familiar)
            held_out = HeldOut.of(own, verdicts, targets.categories, len(examples))
            filer = replace(words, judge=judge, held_out=held_out, blend=blend)
            return filer, merits(trial, verdicts)

        sizes, both = targets.sizes(), words
        misfits = crew.map(lambda share: misfit(trial, sensing.scores, sizes, share), SHARES)
        if share := SHARES[np.argmin(misfits)]:
            blended, after = tried(share)
            before = merits(trial, words.judge.verdicts(trial.scores, familiar))
            count = len(trial.rows)
            if count < FEWEST_TO_REFUSE or np.all(after - before >= CHANCE / np.sqrt(count)):
                both = blended
        languages = main_languages([example.tokens for example in examples])
        return cls(vectors.model, languages, words, both, tried(1)[0])

    def assign(self, documents: Sequence[Tokens], vectors: Floats) -> Iterator[Turn]:
        """Words alone take a document without a vector, and meaning alone one of strange words."""
        known, space = np.zeros(len(documents)), self.words.reader.space
        for at in range(0, len(documents), BATCH):
            known[at : at + BATCH] = squared_lengths(space.vectors(documents[at : at + BATCH]))
        is_home = [one.language in self.languages for one in documents]
        is_strange = known < np.where(is_home, KNOWN_AT_HOME, KNOWN_ABROAD)
        turns = vectors.any(axis=1) * (1 + is_strange)
        for turn in np.unique(turns):
            filer = (self.words, self.both, self.meaning)[turn]
            own = np.flatnonzero(turns == turn).tolist()
            yield Turn(filer, own, [documents[at] for at in own], vectors[own])

    def to_bytes(self) -> bytes:
        """Without the word model, which is stored by itself."""
        arrays: dict[str, Any] = {"model": self.model, "languages": np.array(self.languages, str)}
        for name, filer in (("both", self.both), ("meaning", self.meaning)):
            if filer.blend:
                own = {"share": filer.share, **filer.judge.arrays(), **filer.held_out.arrays()}
                arrays |= {**named(name, own), **named("sense", filer.blend.sense.arrays())}
        return pack(arrays, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes, words: Filer) -> "Panel":
        arrays = unpack(data, FORMAT)
        sense = Sense.load(part("sense", arrays))

        def filer(name: str) -> Filer:
            if not (own := part(name, arrays)):
                return words
            blend = Blend(sense, float(own["share"]), words.thresholds)
            return replace(words, judge=Judge.load(own), held_out=HeldOut.load(own), blend=blend)

        languages = arrays["languages"].tolist()
        return cls(str(arrays["model"]), languages, words, filer("both"), filer("meaning"))
