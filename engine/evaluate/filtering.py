"""TREC's adaptive filtering: a profile starts from examples, and gets votes on what it delivers."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

from engine.filtering.backdrop import Backdrop, milestone, positions
from engine.filtering.learning import Lesson, learn
from engine.filtering.matcher import Matcher
from engine.filtering.settings import Settings
from engine.text.tokens import Tokens

HISTORY, BATCH, EXAMPLES = 2000, 100, 3
FEWEST, MOST = 20, 600  # relevant documents after the history
WORST = -0.5  # the utility at which a reader gives up. Robertson and Soboroff 2002


@dataclass
class Reader:
    """One category's reader. The learner is told `lesson` and nothing else."""

    examples: list[Tokens]
    relevant: set[int]
    votes: list[tuple[Tokens, bool]] = field(default_factory=list)

    @property
    def lesson(self) -> Lesson:
        return Lesson(examples=self.examples, votes=self.votes)

    def figures(self) -> dict[str, float]:
        hits = sum(is_relevant for _, is_relevant in self.votes)
        utility = (hits - (len(self.votes) - hits) / 2) / len(self.relevant)
        return {
            "t11su": (max(utility, WORST) - WORST) / (1 - WORST),
            "precision": hits / max(len(self.votes), 1),
            "recall": hits / len(self.relevant),
        }


def readers_of(documents: Sequence[Tokens], labels: Sequence[Collection[Hashable]]) -> list[Reader]:
    """A reader for each category that has enough examples, and is neither rare nor common."""
    members = defaultdict(list)
    for at, categories in enumerate(labels):
        for category in dict.fromkeys(categories):
            members[category].append(at)
    readers = []
    for places in members.values():
        past = [documents[at] for at in places if at < HISTORY]
        if len(past) >= EXAMPLES and FEWEST <= len(places) - len(past) <= MOST:
            readers.append(Reader(past[-EXAMPLES:], set(places[len(past) :])))
    return readers


def replay(documents: Sequence[Tokens], readers: Sequence[Reader], settings: Settings) -> None:
    """Deliver all that follows the history, and let the readers vote on what they get."""
    made_at, profiles = 0, [b""] * len(readers)
    learned_with, voters = [0] * len(readers), set(range(len(readers)))
    for start in range(HISTORY, len(documents), BATCH):
        if made_at != milestone(start):
            made_at = milestone(start)
            backdrop = Backdrop.of([documents[at - 1] for at in positions(made_at)])
        for at, reader in enumerate(readers):
            if at in voters or len(backdrop) >= 2 * learned_with[at]:
                profiles[at] = learn(reader.lesson, backdrop, settings)
                learned_with[at] = len(backdrop)
        found = Matcher(profiles, backdrop).match(documents[start : start + BATCH])
        is_delivered = found.scores >= 0
        owners = found.profiles[is_delivered].tolist()
        for at, place in zip(owners, (start + found.documents[is_delivered]).tolist(), strict=True):
            readers[at].votes.append((documents[place], place in readers[at].relevant))
        voters = set(owners)


def mean_figures(readers: Sequence[Reader]) -> dict[str, float]:
    each = [reader.figures() for reader in readers]
    return {name: sum(one[name] for one in each) / len(each) for name in each[0]}
