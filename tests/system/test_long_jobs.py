"""The embedded portal while a long job runs, and when an analyser takes its process down."""

import os
from pathlib import Path

import pytest

from tests.installation import Installation, wait_for
from tests.news import COMET, FINANCE, about, item, labelled, overnight
from tests.outcome import without_ids
from tests.remote import Remote

FAULTY = Path(__file__).parent.parent / "faulty"
LONG_JOBS = {
    "training": lambda editor: editor("POST", "trainings", {}),
    "clustering": lambda editor: editor("POST", "clusterings", {}),
    "comparing": lambda editor: editor.page("compare/start/", data={"go": ""}),
}


def faulty(folder):
    galpi = Installation(folder, embedded=True)
    paths = filter(None, [str(FAULTY), os.environ.get("PYTHONPATH")])
    galpi.environment |= {"PYTHONPATH": ":".join(paths), "GALPI_TEST_GATE": str(folder / "gate")}
    return galpi


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    galpi = faulty(tmp_path_factory.mktemp("portal"))
    galpi.run("import", galpi.file(labelled(30)))
    galpi.run("train")
    with galpi.serving() as server:
        editor = Remote(galpi, server.url)
        editor.galpi, editor.gate = galpi, galpi.folder / "gate"
        editor.profile = editor("POST", "profiles", {"query": "dividend"})["id"]
        yield editor


@pytest.mark.parametrize("name", LONG_JOBS)
def test_news_and_votes_pass_a_long_job_and_cancelling_frees_its_worker(editor, name):
    editor.settle()
    editor.gate.write_text("")
    LONG_JOBS[name](editor)
    wait_for(editor.gate.read_text, "the computation")
    (job,) = editor("GET", "jobs", limit=1)["items"]

    sent, uploaded = (item(f"{name}-{n}", "Dividend", about(FINANCE, f"{name}{n}")) for n in "ab")
    editor("POST", "documents", {"documents": [sent]})
    editor.upload([uploaded])
    wait_for(lambda: {sent["id"], uploaded["id"]} <= set(editor.inbox(editor.profile)), "the inbox")
    document = editor("GET", f"documents/{uploaded['id']}")
    assert document["filed"] == ["Economy/Finance"] and document["event"]
    editor("PUT", f"profiles/{editor.profile}/votes/{sent['id']}", {"verdict": "no"})
    assert sent["id"] not in editor.inbox(editor.profile) and editor.state(job) == "running"

    editor("POST", f"jobs/{job['id']}/cancel")
    following = editor("POST", "clusterings", {})
    wait_for(lambda: editor.state(following) != "waiting", "the next job")
    editor.gate.unlink()
    editor.settle()
    assert (editor.state(job), editor.state(following)) == ("cancelled", "done")


def test_a_document_that_crashes_a_worker_is_set_aside(editor):
    calm, crashed = (Remote(editor.galpi, editor.url, name) for name in ("calm", "crashed"))
    rows = [item(f"ko-{at}", f"은행 {at}", about(FINANCE, at), "2026-03-01") for at in range(600)]
    calm.upload(rows + overnight())
    crashed.upload([*rows, item("bad", "혜성", f"SEGFAULTS {COMET}", "2026-03-02"), *overnight()])
    calm.settle()
    crashed.settle()
    found = without_ids(crashed.every("documents"))
    assert found.pop("bad")["event"] is None and found == without_ids(calm.every("documents"))
    assert "bad was set aside, as its text cannot be analysed" in crashed.page("jobs/")


def test_a_command_that_a_document_has_crashed_sets_it_aside_when_run_again(tmp_path):
    galpi = faulty(tmp_path)
    file = galpi.file([item("bad", "", "SEGFAULTS"), *overnight()])
    assert galpi.attempt("import", file)[0] < 0
    status, _, messages = galpi.attempt("import", file)
    assert status == 0 and "bad was set aside" in messages and "analyser crashed" in messages
    assert [row["id"] for row in galpi.run("export") if not row["event"]] == ["bad"]
