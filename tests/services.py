"""A PostgreSQL and a Redis of a test's own, on loopback, which it may stop and start again."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import redis

from tests.installation import free_port, wait_for
from tests.shared import program


class Postgres:
    def __init__(self):
        debians = map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs, self.port = Path(program("initdb", *debians)).parent, free_port()
        self.url = f"postgres://galpi@127.0.0.1:{self.port}/postgres"
        self.owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="galpi-postgres-"))
        if self.owner:
            shutil.chown(self.folder, self.owner)
        options = ["--username=galpi", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        self._run("initdb", "--no-sync", *options)
        self.start()
        return self

    def __exit__(self, *error):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        """As in a crash."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata=data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.owner, stdout=subprocess.DEVNULL, check=True
        )


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        command = [program("redis-server"), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis")

    def stop(self):
        """As in a crash: all that it held is gone."""
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False
