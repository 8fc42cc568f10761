"""Narrowing a list, as the pages do."""

from typing import Any

from pydantic import BaseModel, Field
from tantivy import Query

from catalog.clusters import scopes
from catalog.search.finding import Finder
from catalog.topics import editing
from engine.search.query import Added, QueryError
from portal.api.errors import blaming
from portal.api.values import Day, Number, Text


class Narrowing(BaseModel):
    q: Text = Field("", description="A query, as on the search page.")
    category: Number | None = Field(None, description="An id, with its descendants. 0: unfiled.")
    topic: Number | None = None
    source: Text | None = None
    language: Text | None = None
    since: Day | None = None
    until: Day | None = None

    def scope(self, finder: Finder) -> dict[str, Any]:
        """What was given, with merged categories and topics followed."""
        given = self.model_dump(mode="json", include=set(Narrowing.model_fields))
        given["q"] = self.q.strip()
        if self.category:
            given["category"] = finder.tree.current(self.category) or self.category
        if self.topic and (topic := finder.corpus.topics.filter(pk=self.topic).first()):
            given["topic"] = editing.current(topic).pk
        return {name: value for name, value in given.items() if value not in (None, "")}

    def limits(self, finder: Finder) -> list[Query]:
        return scopes.limits(self.scope(finder))

    def query(self, finder: Finder, added: Added | None = None) -> Query:
        with blaming("q", QueryError):
            return finder.matching(self.q, *self.limits(finder), added=added)
