"""Uniting the events that words have formed in different languages.

Two events become one only if they have no language in common, so no chain of translations can undo
what words have kept apart. Only single reports can enter an event that has its language.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.topics.crossing import FAINT, Crossing
from engine.topics.marks import BAR, likelihood
from engine.topics.records import Known

# Round values, chosen with tests/benchmarks/across_languages.py.
CROWDING = 0.6  # how much of the background above `FAINT` is added to the bar
BACKGROUND_RANK = 4  # the event whose cosine with a report is its background
AGAINST_WORDS = 0.1  # the further margin for overruling what words have decided
SLACK = 0.1  # by which a match may be nearer to another report in the arriving one's language
DRIFT = 0.25  # by which the mean cosine between two events may be below that of their match


class _Events:
    """The groups, with the reports that they have so far."""

    def __init__(self, crossing: Crossing, fixed: Bools, camps: Ints) -> None:
        self.reports, self.vectors = crossing.reports, crossing.vectors
        self.fixed, self.camps = fixed, camps
        self.heads: Ints = np.arange(len(fixed))
        self.members: dict[int, list[int]] = defaultdict(list)
        self.unseen: set[int] = set()  # known events whose reports, and languages, were not read

    def languages(self, group: int) -> set[str]:
        return {self.reports[at].language for at in self.members[group]}

    def may_unite(self, one: int, other: int) -> bool:
        camps = {*self.camps[[one, other]].tolist()} - {0}
        return not (self.fixed[[one, other]].all() or len(camps) > 1)

    def cohere(self, one: int, other: int, report: int, match: int) -> bool:
        """Whether two groups are nearly as alike as the pair of reports that would unite them."""
        own, others = (self.vectors[self.members[at]].mean(axis=0) for at in (one, other))
        return bool(own @ others > self.vectors[report] @ self.vectors[match] - DRIFT)

    def is_taken(self, match: int, group: int, report: int) -> bool:
        """Whether the match has a much better partner in the report's language."""
        language = self.reports[report].language
        peers = [at for at in self.members[group] if self.reports[at].language == language]
        cosines = self.vectors[[report, *peers]] @ self.vectors[match]
        return bool(cosines[0] < cosines.max() - SLACK)

    def unite(self, *pair: int) -> None:
        head, other = sorted(pair, key=lambda at: (not self.fixed[at], not self.camps[at], at))
        self.heads[self.heads == other] = head
        self.members[head] += self.members.pop(other, [])


def bridge(
    crossing: Crossing, known: Sequence[Known], groups: Ints, fixed: Bools, camps: Ints
) -> tuple[Ints, Ints, Floats]:
    """Each arrival's group, each group's survivor, and how likely each arrival is still new.

    `groups` has those of the known events and then of the arrivals. See `merge` for the rest.
    """
    events, old = _Events(crossing, fixed, camps), len(crossing.reports) - len(crossing.matches)
    place = {event.id: at for at, event in enumerate(known)}
    homes = groups[
        [*(place[r.event] for r in crossing.reports[:old]), *range(len(known), len(groups))]
    ]
    for at, group in enumerate(homes[:old].tolist()):
        events.members[group].append(at)
    read = {one.event for one in crossing.reports[:old]}
    events.unseen = {groups.item(at) for at, e in enumerate(known) if e.size and e.id not in read}
    doubts = np.ones(len(crossing.matches))
    for row, at in enumerate(range(old, len(homes))):
        bar = _bar([(cosine, events.heads.item(homes[r])) for cosine, r in crossing.rivals[row]])
        margins = [(score - bar, match) for score, match in crossing.matches[row]]
        _place(events, homes, at, margins)
        own = events.heads.item(homes[at])
        events.members[own].append(at)
        doubts[row] = 1 - likelihood(_within(events, homes, own, margins))
    return homes[old:], events.heads, np.where(doubts < 0.5, doubts, 1)


def _bar(rivals: list[tuple[float, int]]) -> float:
    """A report that resembles many events must resemble one of them more."""
    cosines = sorted({event: cosine for cosine, event in reversed(rivals)}.values(), reverse=True)
    background = cosines[BACKGROUND_RANK - 1] if len(cosines) >= BACKGROUND_RANK else FAINT
    return BAR + CROWDING * (background - FAINT)


def _within(events: _Events, homes: Ints, group: int, margins: list[tuple[float, int]]) -> float:
    """The best margin among a group's reports."""
    return next((m for m, match in margins if events.heads[homes[match]] == group), -np.inf)


def _place(events: _Events, homes: Ints, at: int, margins: list[tuple[float, int]]) -> None:
    """Follow each of a report's matches: its group goes along, or it goes alone, or it stays."""
    for margin, match in margins:
        own, other = events.heads[homes[[at, match]]].tolist()
        if margin <= 0 or own == other or events.is_taken(match, other, at):
            continue
        languages = events.languages(own) | {events.reports[at].language}
        is_open = languages.isdisjoint(events.languages(other)) and other not in events.unseen
        is_clear, held = margin > AGAINST_WORDS, _within(events, homes, own, margins)
        if not events.members[own] and own not in events.unseen:  # it has founded its group
            unites = is_open or is_clear
        else:
            takes_in = is_clear and held > 0 and len(events.members[other]) == 1
            unites = own not in events.unseen and (
                takes_in or (is_open and events.cohere(own, other, at, match))
            )
            if not unites and margin > held + SLACK and (is_clear or len(languages) > 1):
                homes[at] = other
        if unites and events.may_unite(own, other):
            events.unite(own, other)
