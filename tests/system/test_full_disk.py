"""A limit on the size of files stands in for a full disk, as it needs no privileges."""

import resource
from contextlib import suppress

import requests

from tests.installation import Installation, processes_of, wait_for
from tests.news import overnight
from tests.shared import missing
from tests.system.newsroom import YESTERDAY, stories

NO_ROOM = 32_768  # bytes to a file: enough for a log, and for no write to the database


def limit(server, size):
    if not hasattr(resource, "prlimit"):
        missing("only Linux changes the limits of a running process")
    for pid in processes_of(server):
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_is_named_and_work_goes_on_when_there_is_room(room, survives):
    def fill(phase):
        said = len(server.log.read_text())
        limit(server, NO_ROOM)
        room.release()
        wait_for(
            lambda: "disk is full" in server.log.read_text()[said:] or not room.active(), "an error"
        )
        limit(server, resource.RLIM_INFINITY)

    server = room.serve()
    survives(room, fill)
    assert "The disk is full" in server.log.read_text()
    assert room.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_command_on_a_full_disk_says_so_and_finishes_when_run_again(tmp_path):
    galpi = Installation(tmp_path, embedded=True)
    galpi.run("import", galpi.file(overnight()))
    file, free = galpi.file(stories(0, 3000, YESTERDAY)), galpi.command
    galpi.command = ["sh", "-c", 'ulimit -f 6000; exec "$@"', "sh", *free]
    status, _, messages = galpi.attempt("import", file)
    assert status == 1 and "The disk is full" in messages and messages.count("\n") == 1, messages
    galpi.command = free
    galpi.run("import", file)
    assert sum(bool(row["event"]) for row in galpi.run("export")) == 3004


def test_a_page_that_has_to_write_names_the_full_disk_and_works_when_there_is_room(tmp_path):
    with Installation(tmp_path, embedded=True).serving("--only", "web") as server:
        limit(server, 0)
        refused = requests.get(server.link)
        limit(server, resource.RLIM_INFINITY)
        assert refused.status_code == 503 and "The disk is full" in refused.text
        assert "Sign out" in requests.get(server.link).text
