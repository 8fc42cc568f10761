"""What each page and each route of the API asks of the database."""

import re
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.accounts.models import User
from tests.furnished import Furnished, module_db  # noqa: F401
from tests.routes import ROUTES
from tests.visitor import Visitor

pytestmark = pytest.mark.django_db

MOST = 60  # queries for any page
LARGE = """corpus_document corpus_analysis topics_report topics_event topics_topic taxonomy_filing
    filing_doubt clusters_placement search_sketch profiles_match""".split()
_READS = re.compile(r"(?:SCAN|SEARCH) (\w+)(?: USING .*INDEX (\w+))?(.*)")
_ALL_OF_THEM = re.compile(r"( \((corpus|clustering)_id=\?( AND sequence[<>]\?)?\))?")
_VALUES = re.compile(r"'[^']*'|\b\d[\d.]*|\bNULL\b|[\s,]")


def queries_of(site):
    ids, found = site.ids_of(site.owner), {}
    owner = Visitor(site.owner, ids)
    root = Visitor(User.objects.create_superuser(f"root-of-{site.corpus}"), ids)
    for name in (name for name, route in ROUTES.items() if "GET" in route.methods):
        visitor = root if name.startswith(("admin:accounts", "status")) else owner
        with CaptureQueriesContext(connection) as captured:
            visitor.attempt(name)
        found[name] = [query["sql"] for query in captured]
    return found


@pytest.fixture(scope="module")
def few(module_db):  # noqa: F811
    return queries_of(Furnished("few", size=2))


@pytest.fixture(scope="module")
def many(few):
    return queries_of(Furnished("many", size=8))


def counted(queries):
    """How often each is made, whatever the values."""
    return Counter(_VALUES.sub("", sql) for sql in queries)


def test_longer_lists_take_no_more_queries(few, many):
    grown = [
        (name, more, query[-200:])
        for name in many
        for query, more in (counted(many[name]) - counted(few[name])).items()
        if more > 1  # for a section that only one of them has
    ]
    assert grown == []
    assert {name: len(queries) for name, queries in many.items() if len(queries) > MOST} == {}


def whole_reads(sql):
    """A walk through an index in the order asked for stops at its limit, so that is none."""
    steps = [row[3] for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
    if re.fullmatch(r'SELECT MAX\(\S+"id"\) AS \S+ FROM \S+', sql):
        return []
    if " LIMIT " in sql and not any("FOR ORDER BY" in step for step in steps):
        return []
    reads = filter(None, map(_READS.fullmatch, steps))
    return [
        read[0]
        for read in reads
        if (read[1] in LARGE or (read[2] or "").startswith((*LARGE, "documents_by_id")))
        and _ALL_OF_THEM.fullmatch(read[3])
    ]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by what it holds")
def test_no_route_goes_through_all_of_a_large_table(many):
    """On SQLite a small database has the plans of a large one."""
    assert whole_reads("SELECT count(*) FROM corpus_document WHERE corpus_id = 1")
    found = [
        (name, step, sql[-300:])
        for name, queries in many.items()
        for sql in queries
        if sql.startswith("SELECT")
        for step in whole_reads(sql)
    ]
    assert found == []
