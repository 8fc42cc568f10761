import json
import os
from urllib.request import urlopen

from tests.installation import processes_of, wait_for
from tests.services import Redis


def test_serve_restarts_a_dead_worker_and_leaves_nothing_running_after_ctrl_c(galpi):
    def workers():
        return {pid for pid, command in processes_of(server).items() if "--queues" in command}

    with galpi.serving() as server:
        assert urlopen(f"{server.url}/healthz").status == 200
        port = server.url.rpartition(":")[2]
        assert "Cannot listen on" in galpi.attempt("serve", "--port", port)[2]
        killed, *others = workers()
        os.kill(killed, 9)
        wait_for(lambda: workers() - {killed, *others}, "a new worker")
    assert (server.returncode, processes_of(server)) == (0, {})
    assert (galpi.folder / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_a_web_process_is_healthy_alone_and_reports_workers_as_they_join(galpi):
    def report():
        return json.load(urlopen(f"{web.url}/healthz"))

    with Redis() as redis:
        galpi.environment["REDIS_URL"] = redis.url
        with galpi.serving("--only", "web") as web:
            assert (report()["status"], report()["workers"]["short"]["alive"]) == ("degraded", 0)
            with galpi.serving("--only", "worker"), galpi.serving("--only", "scheduler"):
                wait_for(lambda: report()["status"] == "ok", "signs of life")
