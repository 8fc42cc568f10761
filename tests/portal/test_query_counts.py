"""No list asks the database once for each of its items."""

import re
from collections import Counter

from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.accounts.models import User
from tests.furnished import Furnished
from tests.routes import ROUTES
from tests.visitor import Visitor

MOST = 60  # queries for any page
_VALUES = re.compile(r"'[^']*'|\b\d[\d.]*|\bNULL\b|[\s,]")


def queries_of(site):
    """For each route, how often it makes each query, whatever the values."""
    ids, found = site.ids_of(site.owner), {}
    owner = Visitor(site.owner, ids)
    root = Visitor(User.objects.create_superuser(f"root-of-{site.corpus}"), ids)
    for name in (name for name, route in ROUTES.items() if "GET" in route.methods):
        visitor = root if name.startswith(("admin:accounts", "status")) else owner
        with CaptureQueriesContext(connection) as captured:
            visitor.attempt(name)
        found[name] = Counter(_VALUES.sub("", query["sql"]) for query in captured)
    return found


def test_longer_lists_take_no_more_queries_on_any_page_in_the_admin_or_in_the_api(db):
    few, many = queries_of(Furnished("few", size=2)), queries_of(Furnished("many", size=8))
    grown = [
        (name, few[name][query], times, query[-200:])
        for name, queries in many.items()
        for query, times in queries.items()
        if times > few[name][query] + 1  # for a section that only one of them has
    ]
    assert grown == []
    assert {name: one.total() for name, one in many.items() if one.total() > MOST} == {}
