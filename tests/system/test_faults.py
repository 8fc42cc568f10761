"""Whatever goes wrong on the way, the data ends as it does when nothing does."""

import os
import re
import shutil
import signal
from contextlib import contextmanager, suppress

import requests

from tests.installation import processes_of, wait_for
from tests.news import overnight
from tests.servers import web_server
from tests.system.newsroom import JOBS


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
