"""TDT's tracking task: follow each labelled group from its first documents, without votes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.filtering.background import Background, Vectors
from engine.filtering.odds import WEIGHTS, Weights
from engine.filtering.tracker import Tracker, track
from engine.text.tokens import Tokens
from engine.topics.rarity import Rarity
from engine.vectors.counts import count_terms
from engine.vectors.weighting import weigh


@dataclass(frozen=True)
class Task:
    """A trial is a story and a document after its last example."""

    documents: Sequence[Tokens]
    days: Sequence[float]
    examples: Ints  # (stories, examples), in the order in which the stories start
    is_trial: Bools  # (stories, documents)
    is_target: Bools  # of each trial
    batch: int

    @classmethod
    def of(
        cls,
        documents: Sequence[Tokens],
        days: Sequence[float],
        groups: Sequence[Hashable | None],
        examples: int,
        batch: int,
    ) -> "Task":
        """Each group with more documents than examples is a story. None is in no group."""
        members = defaultdict(list)
        for at, group in enumerate(groups):
            if group is not None:
                members[group].append(at)
        stories = [one for one in members.values() if len(one) > examples]
        stories.sort(key=lambda one: one[examples - 1])
        firsts = np.array([one[:examples] for one in stories], int).reshape(-1, examples)
        is_trial = np.arange(len(groups)) > firsts[:, -1:]
        belongs = np.zeros_like(is_trial)
        for row, story in enumerate(stories):
            belongs[row, story] = True
        return cls(documents, days, firsts, is_trial, belongs[is_trial], batch)

    def batches(self) -> Iterator[tuple[slice, int]]:
        """Each batch, and how many stories have started by its end."""
        for start in range(0, len(self.days), self.batch):
            end = start + self.batch
            yield slice(start, end), int(np.searchsorted(self.examples[:, -1], end))

    def tracked(self, weights: Weights = WEIGHTS) -> Floats:
        """The tracker's score for each trial."""
        scores = np.zeros(self.is_trial.shape, np.float32)
        background, trackers = Background(), list[Tracker]()
        for at, started in self.batches():
            vectors = background.learn(self.documents[at], self.days[at])
            trackers += map(Tracker.of, self.seeds(slice(len(trackers), started), background))
            found = track(trackers, vectors, background, self.is_trial[:started, at], weights)
            scores[:started, at], trackers = found.scores, found.trackers
        return scores[self.is_trial]

    def seeds(self, stories: slice, background: Background) -> list[Vectors]:
        """The examples of each of these stories."""
        rows, size = self.examples[stories].ravel().tolist(), self.examples.shape[1]
        found = background.vectors([self.documents[i] for i in rows], [self.days[i] for i in rows])
        return [found[start : start + size] for start in range(0, len(rows), size)]

    def cosines(self) -> Floats:
        """For each trial, the tf-idf cosine with the sum of the examples.

        This baseline gets the word statistics of the whole stream, which no tracker could know.
        """
        counts, rarity = count_terms(self.documents), Rarity()
        rarity.learn(counts)
        matrix = weigh(counts.matrix, "ltc", rarity.idf(counts.hashes).astype(np.float32))
        queries = weigh(sum(matrix[column] for column in self.examples.T), "nnc")
        return (queries @ matrix.T).toarray()[self.is_trial]
