"""The part of a profile that is not learned: what it asks for outright, and what it bars."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from tantivy import Query

from catalog.search.finding import Finder
from engine.search.index import all_of, any_of, having
from portal.profiles.deliveries import Delivery
from portal.profiles.models import Profile

_EXCLUSION = re.compile(r"""(?:"[^"]*"|[“„«「(（][^”»」)）]*[”»」)）]|\d,\d|[^,;，、；])+""")


class Bar(NamedTuple):
    kind: Literal["source", "language", "exclusion", "query"]
    text: str
    query: Query  # of the documents that it keeps out


def exclusions_of(text: str) -> list[str]:
    """Parted by lines, commas and semicolons. A NOT in front only repeats what they mean."""
    parts = (part.strip() for line in text.splitlines() for part in _EXCLUSION.findall(line))
    return [re.sub(r"^(NOT\s+|-(?=\w))", "", part) for part in parts if part]


class Criteria:
    def __init__(self, profile: Profile, finder: Finder) -> None:
        self.profile, self.finder = profile, finder

    def _current(self, ids: Iterable[int]) -> list[int]:
        return list(filter(None, map(self.finder.tree.current, ids)))

    def _named(self, name: str) -> list[int]:
        """Once its categories have been deleted, a name means what it does in a search."""
        return self._current(self.profile.categories.get(name, [])) or self.finder.tree.named(name)

    @cached_property
    def categories(self) -> set[int]:
        """Those that it asks for or bars."""
        named = map(self._named, self.profile.categories)
        return set(self._current(self.profile.subjects)).union(*named)

    @cached_property
    def by_query(self) -> Query | None:
        text = self.profile.query
        return self.finder.evaluator.matching(text, self._named) if text else None

    @cached_property
    def by_category(self) -> Query | None:
        ids = self.profile.subjects
        return having("category", *self._current(ids)) if ids else None

    @cached_property
    def asked(self) -> Query | None:
        ways = [way for way in (self.by_query, self.by_category) if way]
        return any_of(ways) if ways else None

    @cached_property
    def bars(self) -> list[Bar]:
        """A query's NOTs, sources, languages and dates hold for the whole profile."""
        profile, bars = self.profile, []
        if profile.sources:
            from engine.text.characters import fold

            others = all_of([], [having("source_key", *map(fold, profile.sources))])
            bars.append(Bar("source", ", ".join(profile.sources), others))
        if profile.languages:
            others = all_of([], [having("language", *profile.languages)])
            bars.append(Bar("language", ", ".join(profile.languages), others))
        for text in exclusions_of(profile.exclusions):
            bars.append(Bar("exclusion", text, self.finder.evaluator.matching(text, self._named)))
        if profile.query and (met := self.finder.evaluator.conditions(profile.query, self._named)):
            bars.append(Bar("query", profile.query, all_of([], [met])))
        return bars

    @property
    def allowed(self) -> Query:
        return all_of([], [bar.query for bar in self.bars])

    def barred(self, ids: Collection[int]) -> set[int]:
        if not (ids and self.bars):
            return set()
        return self.finder.reader.among(any_of(bar.query for bar in self.bars), ids)

    def admitted(self, deliveries: Sequence[Delivery]) -> list[Delivery]:
        barred = self.barred({one.document for one in deliveries})
        return [one for one in deliveries if one.document not in barred]
