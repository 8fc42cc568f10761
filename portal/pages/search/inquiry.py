"""The search that an address describes, the same for its page and for its export."""

from functools import cached_property

from django.http import HttpRequest
from tantivy import Query

from catalog.search.finding import Finder
from engine.search.expansion import expansion
from engine.search.query import Added
from engine.search.searching import Results
from portal.pages.parts.narrowing import Narrowing
from portal.pages.search.options import ExpertForm


class Inquiry:
    """A bad query raises `QueryError` when it is first used."""

    def __init__(self, request: HttpRequest, finder: Finder, *limits: Query) -> None:
        self.finder, self.text = finder, request.GET.get("q", "").strip()
        self.narrowing, self.expert = Narrowing(request, finder), ExpertForm(request.GET)
        self.limits = self.narrowing.query, *limits
        self.order = "best" if self.text and request.GET.get("order") != "newest" else "newest"
        self.is_expanded = bool(self.text and self.expert.chosen("expand"))

    @cached_property
    def added(self) -> Added:
        return expansion(self.finder, self.text, self.expert.relation) if self.is_expanded else {}

    @cached_property
    def query(self) -> Query:
        return self.finder.matching(self.text, *self.limits, added=self.added)

    def results(self, start: int, size: int) -> Results:
        return self.finder.search(
            self.text,
            *self.limits,
            start=start,
            size=size,
            order=self.order,
            ranking=self.expert.ranking,
            added=self.added,
        )
