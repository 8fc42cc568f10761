"""Whatever goes wrong on the way, the data ends as it does when nothing does."""

import os
import re
import resource
import shutil
import signal
from contextlib import contextmanager, suppress

import pytest
import requests

from tests.installation import Installation, processes_of, wait_for
from tests.news import overnight
from tests.servers import web_server
from tests.services import Postgres, Redis
from tests.shared import missing
from tests.system.newsroom import JOBS, YESTERDAY, Newsroom, stories

NO_ROOM = 32_768  # bytes to a file: enough for a log, and for no write to the database


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with Newsroom(Installation(tmp_path_factory.mktemp("calm"), embedded=True)) as room:
        room.serve()
        room.work()
        outcome = room.outcome()
    assert all(outcome.values()) and len(outcome["models"]) == 1
    return outcome, room.durations


@pytest.fixture
def room(tmp_path):
    with Newsroom(Installation(tmp_path, embedded=True)) as room:
        yield room


@pytest.fixture
def on_servers(tmp_path):
    """A newsroom with its `postgres` and its `redis`."""
    galpi = Installation(tmp_path, embedded=True)
    with Postgres() as postgres, Redis() as redis:
        galpi.environment |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        with Newsroom(galpi) as room:
            room.postgres, room.redis = postgres, redis
            yield room


@pytest.fixture
def survives(undisturbed):
    def check(room, disturb):
        expected, durations = undisturbed
        room.work(disturb, durations)
        for name, found in room.outcome().items():
            assert found == expected[name], name

    return check


def test_killed_workers_lose_nothing(room, survives):
    def kill(phase):
        queues = room.active(JOBS.get(phase, "%.send_due"))
        for pid, command in processes_of(server).items():
            if any(re.search(rf"--queues=\S*{queue}", command) for queue in queues):
                os.kill(pid, signal.SIGKILL)

    server = room.serve()
    survives(room, kill)
    assert "starting it again" in server.log.read_text()


def test_a_killed_server_leaves_no_process_and_loses_nothing(room, survives):
    def kill(phase):
        room.server.kill()
        wait_for(lambda: not processes_of(room.server), "its processes to end")
        room.serve()

    room.serve()
    survives(room, kill)


def test_work_goes_on_after_postgresql_restarts_and_pages_say_so_meanwhile(on_servers, survives):
    def restart(phase):
        room.postgres.stop()
        page, call = (requests.get(url, headers=token) for url in addresses)
        assert (page.status_code, call.status_code, room.health().status_code) == (503, 503, 503)
        assert "The database cannot be reached." in page.text
        assert "The database cannot be reached." in call.json()["errors"][0]["message"]
        room.postgres.start()

    room, token = on_servers, {"Authorization": "Bearer any"}
    server = room.serve()
    addresses = [f"{server.url}/c/main/", f"{server.url}/api/corpora"]
    survives(room, restart)
    assert "starting it again" not in server.log.read_text()


def test_work_goes_on_after_redis_loses_its_messages_or_restarts(on_servers, survives):
    def disturb(phase):
        if phase in ("import", "training"):
            room.redis.client.flushall()
        else:
            room.redis.stop()
            assert (room.health().json()["broker"], room.health().status_code) == ("down", 200)
            assert requests.get(f"{server.url}/c/main/").status_code == 200
            room.redis.start()

    room = on_servers
    server = room.serve()
    survives(room, disturb)
    wait_for(lambda: room.health().json()["status"] == "ok", "signs of life")

    with frozen(pid for pid, command in processes_of(server).items() if "--queues" in command):
        room.upload(overnight())
        wait_for(lambda: any(map(room.redis.client.llen, room.active())), "a message")
        room.redis.client.flushall()
    wait_for(lambda: not room.active(), "the job whose message was lost")


@contextmanager
def frozen(processes):
    processes = list(processes)
    for pid in processes:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in processes:
            os.kill(pid, signal.SIGCONT)


ECHO = """
import time
from portal.celery import run_job
while True:
    for pk, queue in Job.objects.values_list("pk", "queue"):
        run_job.apply_async([pk], queue=queue)
    time.sleep(0.5)
"""


def test_two_schedulers_and_repeated_messages_do_nothing_twice(on_servers, survives):
    room, feed = on_servers, b"<rss><channel><title>Quiet</title></channel></rss>"
    with web_server() as publisher:
        publisher.routes["/rss"] = lambda request: request.answer(body=feed)
        room.serve("--only", "scheduler")
        room.serve()
        room.galpi.script(f"Corpus.objects.get().feeds.create(address='{publisher.url}/rss')")
        echo = room.galpi.start("shell", "--verbosity=0", "--command", ECHO)
        try:
            survives(room, lambda phase: None)
            assert echo.poll() is None
        finally:
            echo.kill()
    calls = [call.headers["webhook-id"] for call in room.receiver.requests]
    assert len(calls) == len(set(calls))
    assert [request.path for request in publisher.requests].count("/rss") == 1
    assert len(room.sql("SELECT 1 FROM jobs_job WHERE function LIKE ?", JOBS["training"])) == 1


def test_a_full_disk_is_named_and_work_goes_on_when_there_is_room(room, survives):
    """A limit on the size of files stands in for the disk, as it needs no privileges."""

    def limit(size):
        for pid in processes_of(server):
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def fill(phase):
        said = len(server.log.read_text())
        limit(NO_ROOM)
        room.release()
        wait_for(
            lambda: "disk is full" in server.log.read_text()[said:] or not room.active(), "an error"
        )
        assert requests.get(f"{server.url}/c/main/").status_code in (200, 503)
        limit(resource.RLIM_INFINITY)

    if not hasattr(resource, "prlimit"):
        missing("only Linux changes the limits of a running process")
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


def test_the_search_index_may_be_deleted_or_damaged_under_a_running_server(room, survives):
    def damage(phase):
        room.search()  # so that the web server has it open
        if phase in ("import", "pipeline"):
            return shutil.rmtree(index, ignore_errors=True)
        for file in index.glob("*/*.idx" if phase == "training" else "*/meta.json"):
            with suppress(FileNotFoundError), file.open("r+b") as opened:
                opened.write(bytes(file.stat().st_size))

    index = room.galpi.folder / "data/search"
    room.serve()
    survives(room, damage)
