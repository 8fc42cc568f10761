"""Narrowing a list by category, source, language and period, all of it in the address."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from tantivy import Query

from catalog.search.finding import Finder
from catalog.topics import editing
from engine.search.index import UNFILED, all_of, between, having
from engine.search.query import quoted
from portal.ids import LARGEST_ID
from portal.pages.tags import language_name

FACETS = ("topic", "category", "source", "language")
OPTIONS = 8  # in one facet


@dataclass(frozen=True)
class Option:
    name: str
    count: int | None
    address: str
    is_chosen: bool = False

    @classmethod
    def of(
        cls, given: QueryDict, field: str, value: Any, name: str, count: int | None, is_chosen: bool
    ) -> "Option":
        """Following a chosen option takes the choice back."""
        parameters = given.copy()
        parameters.pop("page", None)
        parameters.setlist(field, [] if is_chosen else [str(value)])
        return cls(name, count, f"?{parameters.urlencode()}", is_chosen)


class Narrowing(forms.Form):
    """A value that makes no sense narrows nothing."""

    category = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    topic = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    source = forms.CharField(required=False)
    language = forms.CharField(required=False)
    since = forms.DateField(required=False, label=gettext_lazy("From"))
    until = forms.DateField(required=False, label=gettext_lazy("To"))

    def __init__(self, request: HttpRequest, finder: Finder) -> None:
        super().__init__(request.GET)
        self.parameters, self.finder = request.GET, finder
        self.is_valid()
        self.chosen = {k: v for k, v in self.cleaned_data.items() if v not in (None, "")}
        if category := self.chosen.get("category"):
            self.chosen["category"] = finder.tree.current(category) or category
        if "topic" in self.chosen:
            for topic in finder.corpus.topics.filter(pk=self.chosen["topic"]):
                self.chosen["topic"] = editing.current(topic).pk

    @property
    def period(self) -> tuple[date, date] | None:
        period = self.chosen.get("since", date.min), self.chosen.get("until", date.max)
        return None if period == (date.min, date.max) else period

    @property
    def timeless(self) -> Query:
        return all_of(having(name, self.chosen[name]) for name in FACETS if name in self.chosen)

    @property
    def query(self) -> Query:
        return all_of([self.timeless, between(*self.period)]) if self.period else self.timeless

    @property
    def kept(self) -> list[tuple[str, Any]]:
        """What the form for the period passes on unchanged."""
        return [
            item for item in self.parameters.items() if item[0] not in ("since", "until", "page")
        ]

    def as_query(self, text: str) -> str:
        """A search with its narrowing, in the query language. A profile has no use for a period."""
        values = self.chosen | {
            "category": self.finder.tree.paths.get(self.chosen.get("category", 0))
        }
        limits = [f"{name}:{quoted(str(values[name]))}" for name in FACETS[1:] if values.get(name)]
        words = f"({text})" if limits and " OR " in text else text
        return " ".join([words, *limits]).strip()

    def _option(self, field: str, value: Any, name: str, count: int | None) -> Option:
        is_chosen = self.chosen.get(field) == value
        return Option.of(self.parameters, field, value, name, count, is_chosen)

    def facets(
        self, found: Query, fields: Sequence[str] = FACETS
    ) -> list[tuple[str, list[Option]]]:
        tree, chosen = self.finder.tree, self.chosen
        reader = self.finder.reader
        above = tree.lineages.get(chosen.get("category", UNFILED), [])
        parent = above[-1] if above else None
        children = {pk for pk in [*tree.parents, UNFILED] if tree.parents.get(pk) == parent}
        wanted: dict[str, tuple[int, Any]] = {
            "category": (len(tree.categories) + 1, [*above, *children]),
            "source": (OPTIONS, ()),
            "language": (OPTIONS, reader.values("language", OPTIONS)),
        }
        counts = {f: reader.estimate(found, f, *wanted[f]) if f in fields else {} for f in wanted}
        for pk in above[:-1]:  # choosing one of these widens the list, by an unknown number
            counts["category"].pop(pk, None)
        names = {pk: str(category) for pk, category in tree.categories.items()}
        names[UNFILED] = _("Not filed")
        below = [pk for pk in counts["category"] if pk in children]
        shown: dict[str, tuple[str, list[Any], Any]] = {
            "category": (
                _("Category"),
                above + below[: 3 * OPTIONS],
                lambda pk: names.get(pk, "?"),
            ),
            "source": (_("Source"), list(counts["source"]), str),
            "language": (_("Language"), list(counts["language"]), language_name),
            "topic": (_("Topic"), [], lambda pk: _("One topic")),
        }
        facets = []
        for field in fields:
            heading, values, name_of = shown[field]
            if field in chosen and chosen[field] not in values:
                values = [chosen[field], *values]
            if field in chosen or values[1:] or (field == "category" and values != [UNFILED]):
                count = counts.get(field, {})
                facets.append(
                    (heading, [self._option(field, v, name_of(v), count.get(v)) for v in values])
                )
        return [facet for facet in facets if facet[1]]
