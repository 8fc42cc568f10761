"""Two web servers, two workers and a scheduler, each with a data folder of its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.benchmarks.scale.newswire import Newswire
from tests.installation import Installation
from tests.machines import Machines
from tests.news import STRIKE, item
from tests.outcome import without_ids
from tests.remote import Remote

EDITED, DELETED = "n2100", "n2101"


def work(one, other, rows):
    """Each step is taken through one web server, and looked at through both."""

    def found(query):
        ids = one.search(query)
        assert ids == other.search(query)
        return ids

    one.upload(rows[:2000])
    one.settle()
    other("POST", "trainings", {})
    other.settle()
    firsts = {row["source"][:2]: row for row in rows[::-1]}  # of each language
    definitions = [{"examples": [row["id"]]} for row in firsts.values()]
    definitions += [{"categories": ["Section 2"]}, {"query": "Quixwyth"}]
    profiles = [other("POST", "profiles", given)["id"] for given in definitions]
    other.upload(rows[2000:2700])
    other.settle()
    one("POST", "documents", {"documents": [item("strike", "Quixwyth", STRIKE, "2022-01-03")]})
    one.settle()
    assert found("Quixwyth") == ["strike"]

    former = [f'"{row["title"]}"' for row in rows if row["id"] in (EDITED, DELETED)]
    before = [one.search(query) for query in former]
    assert all(before) and list(map(found, former)) == before
    other("PATCH", f"documents/{EDITED}", {"title": "Quixwyth", "text": "The dockers are back."})
    other.settle()
    assert found("Quixwyth") == [EDITED, "strike"]
    one("DELETE", "documents/strike")
    other("DELETE", f"documents/{DELETED}")
    assert found("Quixwyth") == [EDITED]
    assert {EDITED, DELETED}.isdisjoint(pk for query in former for pk in found(query))
    return without_ids(one.every("documents")), list(map(other.inbox, profiles))


@pytest.fixture(scope="module")
def rows():
    rows = list(Newswire().rows(2700))
    for row in rows[1000:]:
        del row["categories"]
    return rows


def test_several_machines_make_what_one_makes(tmp_path, rows):
    galpi = Installation(tmp_path, embedded=True)
    with galpi.serving() as server:
        editor = Remote(galpi, server.url)
        documents, inboxes = work(editor, editor, rows)
    assert {row["language"] for row in documents.values()} >= {"en", "ko", "zh", "ru"}
    assert all(inboxes) and sum(bool(row["filed"]) for row in documents.values()) > 1000

    with Machines(tmp_path) as machines, ExitStack() as webs:
        for name, part in [("a", "worker"), ("b", "worker"), ("c", "scheduler")]:
            machines.start(name, part)
        editors = []
        for galpi in map(machines.machine, "de"):
            editors.append(Remote(galpi, webs.enter_context(galpi.serving("--only", "web")).url))
        editors[0].session = editors[1].session  # a login holds on either
        machines.wait_for_workers(2)
        assert work(*editors, rows) == (documents, inboxes)


def test_machines_that_start_at_once_make_one_database(tmp_path):
    with Machines(tmp_path) as machines, ThreadPoolExecutor() as pool:
        all_three = list(map(machines.machine, "abc"))
        assert all(pool.map(lambda one: one.run("corpus", "main", "--kind", "stream"), all_three))
