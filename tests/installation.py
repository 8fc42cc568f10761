"""Galpi as users run it: real processes, with a data folder and a database of their own."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.news import json_lines

PATIENCE = 120  # seconds; the first start compiles the kernels


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def processes_of(server):
    """The command line of each living process of a server, by id."""
    listing = subprocess.check_output(["ps", "-eo", "pid=,stat=,args=", "-ww"], text=True)
    found = {}
    for pid, state, command in (line.split(maxsplit=2) for line in listing.splitlines()):
        with suppress(ProcessLookupError):
            if os.getsid(int(pid)) == server.pid and state[0] != "Z":
                found[int(pid)] = command
    return found


class Installation:
    def __init__(self, folder, command=None, embedded=False):
        self.folder = folder
        self.command = command or [str(Path(sys.executable).with_name("galpi"))]
        self.environment = os.environ | {"GALPI_DATA": str(folder / "data")}
        if embedded:
            self.environment |= {"DATABASE_URL": "", "REDIS_URL": ""}
        elif url := os.environ.get("DATABASE_URL"):
            name = f"test_galpi_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {name}")
            self.environment["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()

    def _administer(self, statement):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
            connection.execute(statement)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if url := self.environment.get("DATABASE_URL"):
            self._administer(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

    def skip_migrating(self, connection):
        """It takes seconds, so on SQLite start from a copy of the tests' own, empty database."""
        if connection.vendor == "sqlite":
            (self.folder / "data").mkdir(mode=0o700)
            file = self.folder / "data/galpi.sqlite3"
            file.write_bytes(connection.connection.serialize())
            with closing(sqlite3.connect(file, isolation_level=None)) as copy:
                copy.execute("DELETE FROM sqlite_sequence")  # the ids that earlier tests used up
        return self

    def start(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, cwd=self.folder, **options)

    def attempt(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, messages = process.communicate()
        return process.returncode, output.decode(), messages.decode()

    def run(self, *arguments):
        status, output, messages = self.attempt(*arguments)
        assert status == 0, messages
        return [json.loads(line) for line in output.splitlines()]

    def script(self, code):
        """Python in Galpi's shell, where all models are imported."""
        return self.run("shell", "--verbosity=0", "--command", code)

    def file(self, rows, name="rows.jsonl"):
        (self.folder / name).write_bytes(json_lines(rows))
        return self.folder / name

    @contextmanager
    def serving(self, *options):
        """Until Ctrl-C. Gives the server's process, with its `url`, `log` and one-time `link`."""
        port = free_port()
        log = self.folder / f"serve-{port}.log"
        with log.open("w") as output:
            server = self.start(
                "serve",
                "--port",
                port,
                *options,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            wait_for(lambda: "Ctrl-C" in log.read_text() or server.poll() is not None, "the server")
            assert server.poll() is None, log.read_text()
            link = re.search(r"http\S+/welcome/\S+", log.read_text())
            server.url, server.link = f"http://127.0.0.1:{port}", link and link[0]
            server.log = log
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(PATIENCE)
        assert "Traceback" not in log.read_text(), log.read_text()
