"""An installation on several machines, which share a PostgreSQL, a Redis and nothing else."""

import signal
from contextlib import ExitStack, contextmanager

from portal.management.commands.serve import POOLS
from portal.pulse import KEY
from tests.installation import PATIENCE, Installation, wait_for
from tests.services import Postgres, Redis


class Machines:
    def __init__(self, folder):
        self.folder, self.running = folder, ExitStack()

    def __enter__(self):
        with ExitStack() as services:
            self.postgres = services.enter_context(Postgres())
            self.redis = services.enter_context(Redis())
            self.running = services.pop_all()
        return self

    def __exit__(self, *error):
        return self.running.__exit__(*error)

    def machine(self, name):
        (self.folder / name).mkdir()
        galpi = Installation(self.folder / name, embedded=True)
        shared = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
        galpi.environment |= shared | {"SECRET_KEY": "the same on every machine"}
        return galpi

    def start(self, name, part, core=None):
        """A worker or a scheduler, until the end."""
        galpi = self.machine(name)
        if core is not None:
            galpi.command = ["taskset", "--cpu-list", str(core), *galpi.command]
        self.running.enter_context(_serving(galpi, part))

    def wait_for_workers(self, count):
        def are_ready():
            roles = [name.split()[0] for name in self.redis.client.zrange(KEY, 0, -1)]
            return all(roles.count(queue.encode()) == count for queue in POOLS)

        wait_for(are_ready, "the workers")


@contextmanager
def _serving(galpi, part):
    log = galpi.folder / "serve.log"
    with log.open("w") as output:
        server = galpi.start(
            "serve", "--only", part, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield
    finally:
        status = server.poll()
        server.send_signal(signal.SIGINT)
        server.wait(PATIENCE)
    assert status is None and "Traceback" not in log.read_text(), log.read_text()
