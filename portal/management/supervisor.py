"""Keeping a set of child processes running, and leaving none behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

GRACE = 3  # seconds to stop in; a job cut short goes on from its last save at the next start
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Our end of its input closes however we end, even by `kill -9`. It then kills its process group.
GUARD = ["/bin/sh", "-c", "trap '' TERM; read line; kill -s KILL 0"]


class _Child:
    """A group of its own keeps the terminal's Ctrl-C away, and lets us stop its children too."""

    def __init__(self, command: list[str], environment: Mapping[str, str]) -> None:
        self.command, self.environment = command, environment
        self._guard = subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0)
        self.process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, process_group=self._guard.pid
        )

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, number)

    def kill(self) -> None:
        self.signal(signal.SIGKILL)
        self._guard.wait()
        self.process.wait()


class Supervisor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = {**os.environ, **environment}
        self._children: dict[str, _Child] = {}

    def start(self, name: str, module: str, *arguments: str, **variables: str) -> None:
        command = [sys.executable, "-P", "-m", module, *arguments]
        self._children[name] = _Child(command, self._environment | variables)

    def has_died(self, name: str) -> bool:
        return self._children[name].process.poll() is not None

    def restart_dead(self) -> None:
        for name, child in self._children.items():
            if self.has_died(name):
                status = child.process.returncode
                with suppress(OSError):  # the log may be on a full disk
                    print(f"The {name} stopped ({status}); starting it again.", file=sys.stderr)
                child.kill()
                self._children[name] = _Child(child.command, child.environment)

    def stop(self) -> None:
        for child in self._children.values():
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + GRACE
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, deadline - time.monotonic()))
            child.kill()


@contextmanager
def supervising(environment: Mapping[str, str]) -> Iterator[Supervisor]:
    """Any of the stop signals ends the block quietly."""
    supervisor = Supervisor(environment)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield supervisor
    finally:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        supervisor.stop()
