import os
import socket
import time
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from django.urls import reverse

from catalog.jobs.queue import BULK, LONG, NETWORK, SHORT
from catalog.search import indexer
from portal.accounts import welcome
from portal.management.supervisor import Supervisor, supervising
from portal.management.verb import Verb, check, run_job

EVERY_INTERFACE = ("0.0.0.0", "::")
WEB_THREADS = 8
# Or glibc would keep, for each thread, the most that any of its pages ever needed.
FRUGAL = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": str(1 << 20)}
POOLS = {
    SHORT: ["--pool=solo"],
    BULK: ["--pool=solo"],
    LONG: ["--pool=solo"],
    NETWORK: ["--pool=threads", "--concurrency=64"],  # its jobs mostly wait for other servers
}


def free_address(host: str, port: int) -> str:
    """The host as an IP address, if we can listen there."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server((str(address[0]), port), family=family):
            return str(address[0])
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CommandError(
            f"Cannot listen on {host}:{port}: {cause}. Try another --port."
        ) from None


def wait_until_ready(supervisor: Supervisor, host: str, port: int) -> None:
    while not supervisor.has_died("web server"):
        try:
            probe = HTTPConnection(host, port, timeout=5)
            probe.request("GET", reverse("health"))
            if probe.getresponse().status == 200:
                return
        except OSError:
            pass
        time.sleep(0.1)
    raise CommandError("The web server could not start.")


class Command(Verb):
    help = "Run the portal: the web server, the workers and the scheduler."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load a sample of invented news")
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--only", choices=["web", "worker", "scheduler", "indexer"])

    def handle(self, *args: Any, host: str, port: int, only: str, demo: bool, **rest: Any) -> None:
        address = free_address(host, port) if only in (None, "web") else None
        name = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        hosts = os.environ.get("GALPI_HOSTS") or ("*" if host in EVERY_INTERFACE else name)
        with supervising({"GALPI_HOSTS": hosts}) as supervisor:
            if only in ("worker", "scheduler") and rest["verbosity"]:
                self.say(f"Galpi’s {only} is starting. Ctrl-C stops it.")
            if only == "scheduler":
                from portal import scheduler

                scheduler.run()
            if only == "indexer":
                indexer.run()
            landing = self.load_sample() if demo else None
            if only in (None, "worker"):
                if os.geteuid() == 0:
                    self.say(
                        "Run as root, Galpi has more rights than it needs. Give it its own account."
                    )
                for queue, pool in POOLS.items():
                    supervisor.start(
                        f"worker for {queue} jobs",
                        *("celery", "--app=portal.celery", "--quiet", "worker", *pool),
                        *(f"--queues={queue}", f"--hostname={queue}-{os.getpid()}@%h"),
                        *("--loglevel=ERROR", "--without-gossip", "--without-mingle"),
                        "--without-heartbeat",
                    )
            if only is None:
                supervisor.start("scheduler", "portal", "serve", "--only=scheduler", "-v0")
            if address:
                supervisor.start("indexer", "portal", "serve", "--only=indexer")
                supervisor.start(
                    "web server",
                    *("granian", "--interface=wsgi", f"--host={address}", f"--port={port}"),
                    *(f"--blocking-threads={WEB_THREADS}", "--log-level=error", "--no-ws"),
                    "portal.wsgi:application",
                    GALPI_HAS_INDEXER="1",
                    **FRUGAL,
                )
                wait_until_ready(supervisor, name.strip("[]"), port)
                self.announce(settings.PUBLIC_URL or f"http://{name}:{port}", landing)
            connection.close()
            while True:
                time.sleep(1)
                supervisor.restart_dead()

    def load_sample(self) -> str:
        from portal import sample

        self.say(
            "Loading the sample. The first start also compiles the engine, in about half a minute."
        )
        corpus = sample.load(welcome.first_administrator(), lambda job: check(run_job(job)))
        return reverse("home", args=[corpus.name])

    def announce(self, url: str, landing: str | None) -> None:
        folder, administrator = settings.DATA_FOLDER, welcome.first_administrator()
        message = f"Galpi is running at {url}, with its data in {folder}. Ctrl-C stops it."
        if landing or not administrator.has_usable_password():
            purpose = (
                "opens the sample, signed in" if landing else "sets up the first administrator"
            )
            link = welcome.link(administrator, landing or reverse("account"))
            message += f"\n\nThis link {purpose}. It works once:\n\n  {url}{link}\n"
        self.say(message)

    def say(self, message: str) -> None:
        self.stderr.write(message, str)
