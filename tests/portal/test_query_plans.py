"""No page reads a whole corpus. On SQLite a small database has the plans of a large one."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.furnished import Furnished
from tests.routes import ROUTES
from tests.visitor import Visitor

LARGE = """corpus_document corpus_analysis topics_report topics_event topics_topic taxonomy_filing
    filing_doubt clusters_placement search_sketch profiles_match""".split()
_READS = re.compile(r"(?:SCAN|SEARCH) (\w+)(?: USING .*INDEX (\w+))?(.*)")
_ALL_OF_THEM = re.compile(r"( \((corpus|clustering)_id=\?( AND sequence[<>]\?)?\))?")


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
def test_no_page_or_api_route_goes_through_all_of_a_large_table(db):
    site, found = Furnished("main", size=3), []
    assert whole_reads("SELECT count(*) FROM corpus_document WHERE corpus_id = 1")
    visitor = Visitor(site.owner, site.ids_of(site.owner))
    for name in (name for name, route in ROUTES.items() if "GET" in route.methods):
        with CaptureQueriesContext(connection) as captured:
            visitor.attempt(name)
        queries = [one["sql"] for one in captured if one["sql"].startswith("SELECT")]
        found += [(name, step, sql[-300:]) for sql in queries for step in whole_reads(sql)]
    assert found == []
