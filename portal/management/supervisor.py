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


class Supervisor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = {**os.environ, **environment}
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, module: str, *arguments: str) -> None:
        self._spawn(name, [sys.executable, "-P", "-m", module, *arguments])

    def _spawn(self, name: str, command: list[str]) -> None:
        # A group of its own keeps the terminal's Ctrl-C away, and lets us stop its children too.
        self._children[name] = subprocess.Popen(
            command, env=self._environment, stdin=subprocess.DEVNULL, process_group=0
        )

    def has_died(self, name: str) -> bool:
        return self._children[name].poll() is not None

    def restart_dead(self) -> None:
        for name, child in self._children.items():
            if self.has_died(name):
                print(
                    f"The {name} stopped ({child.returncode}); starting it again.", file=sys.stderr
                )
                _signal(child, signal.SIGKILL)
                self._spawn(name, child.args)  # type: ignore[arg-type]

    def stop(self) -> None:
        for child in self._children.values():
            _signal(child, signal.SIGTERM)
        deadline = time.monotonic() + GRACE
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
            _signal(child, signal.SIGKILL)
            child.wait()


def _signal(child: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)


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
