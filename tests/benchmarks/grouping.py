"""What grouping the best 200 results adds to the search page."""

from unittest.mock import patch

from django.test import Client
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.search.finding import Finder
from portal.pages.search.grouping import GROUPED, Grouped
from tests.benchmarks.measuring import Comparison, best_seconds, read_set
from tests.desk import Desk

QUERIES = "oil bank trade wheat japan merger dollar debt gold computer".split()


def measure():
    desk, client = Desk("grouping"), Client(headers={"host": "localhost"})
    desk.load(read_set("streams/reuters-1987"))
    client.force_login(desk.member(Role.READER))
    address = reverse("search", args=[desk.corpus.name])

    def pages():
        return [client.get(address, {"q": query}).content for query in QUERIES]

    def pages_without_groups():
        with patch("portal.pages.search.results.grouped", lambda *arguments: Grouped([])):
            return pages()

    assert all(b"group=" in page for page in pages())
    assert all(len(Finder(desk.corpus).search(query).top) == GROUPED for query in QUERIES)
    seconds = best_seconds(pages, pages_without_groups, rounds=5)
    note = f"Reuters, {len(QUERIES)} searches with {GROUPED} results to group"
    return [Comparison("Search page with groups", "the page without", *seconds, 0.5, note)]
