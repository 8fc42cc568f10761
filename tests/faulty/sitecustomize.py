"""On `PYTHONPATH`, this gives every process of an installation the faults that tests ask for.

A text with the word RAISES makes the analyser raise, and one with SEGFAULTS crashes its process.
While the file that `GALPI_TEST_GATE` names exists, the engine's long computations do not return.
"""

import ctypes
import os
import resource
import sys
import time
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

WARM_UP = 12  # documents that a starting worker computes on


def poisonous(scan):
    def scanning(self, texts):
        if any("SEGFAULTS" in one.text for one in texts):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        if any("RAISES" in one.text for one in texts):
            raise IndexError("no such morpheme")
        return scan(self, texts)

    return scanning


def gated(compute):
    def computing(documents, *given, **options):
        gate = Path(os.environ.get("GALPI_TEST_GATE", "/nowhere"))
        with suppress(FileNotFoundError):
            while len(documents) > WARM_UP:
                with gate.open("r+") as file:
                    file.write("reached")
                time.sleep(0.1)
        return compute(documents, *given, **options)

    return computing


def spoil(module):
    if module.__name__ == "engine.text.analysis":
        module.Analyser._scan = poisonous(module.Analyser._scan)
    elif module.__name__ == "engine.classify.filer":
        module.study = gated(module.study)
    else:
        module.cluster = gated(module.cluster)


class Spoiler:
    def find_spec(self, name, path, target=None):
        if name in ("engine.text.analysis", "engine.classify.filer", "engine.cluster.clustering"):
            spec = PathFinder.find_spec(name, path)
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (load(module), spoil(module))
            return spec


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, Spoiler())
