"""Galpi beside its peers, in one run: `make benchmark`, or `make benchmark ONLY=text`."""

import sys
from importlib import import_module
from importlib.util import find_spec

from tests.benchmarks.database import empty_database

BENCHMARKS = "text svm evaluate detection pipeline matcher profiles clusters grouping api".split()
BENCHMARKS += ["workers", "latency"]
BENCHMARKS += ["meaning", "neighbours"] * bool(find_spec("sentence_transformers"))

print("| Work | Galpi | Peer | Rate against the peer's | Target | Data |\n" + "| --- " * 6 + "|")
short = 0
with empty_database():
    for name in sys.argv[1:] or BENCHMARKS:
        for one in import_module(f"tests.benchmarks.{name}").measure():
            verdict = "" if one.ratio >= one.target else ", short"
            short += bool(verdict)
            cells = [one.name, f"{one.seconds:.2f} s", f"{one.peer}, {one.peer_seconds:.2f} s"]
            cells += [f"{one.ratio:.3g}", f"{one.target:g}{verdict}", one.note]
            print(f"| {' | '.join(cells)} |", flush=True)
sys.exit(short > 0)
