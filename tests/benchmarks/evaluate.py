"""The whole `galpi evaluate categories` process against a scikit-learn script's, on Reuters."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from engine.crew import Crew
from tests.benchmarks.measuring import Comparison, best_seconds
from tests.installation import Installation
from tests.shared import set_path

TARGET = 3
SAME_F1 = 0.005  # further below the peer than this is no longer equal accuracy
PEER = Path(__file__).with_name("evaluate_peer.py")


def measure(rounds=2) -> list[Comparison]:
    path, threads, figures = set_path("categories/reuters90"), Crew().threads, {}

    def ours():
        [figures["ours"]] = galpi.run("evaluate", "categories", path)

    def peer():
        output = subprocess.check_output([sys.executable, PEER, path, str(threads)])
        figures["peer"] = json.loads(output)

    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as galpi:
        ours()  # the first use of an installation creates its database and compiles the kernels
        seconds, peer_seconds = best_seconds(ours, peer, rounds=rounds)

    micro, macro = ([figures[who][key] for who in figures] for key in ("micro_f1", "macro_f1"))
    note = (
        f"reuters90, micro-F1 {micro[0]:.3f} against {micro[1]:.3f},"
        f" macro-F1 {macro[0]:.3f} against {macro[1]:.3f}, {threads} threads"
    )
    assert micro[0] >= micro[1] - SAME_F1, note
    name = "`galpi evaluate categories`"
    return [Comparison(name, "a scikit-learn script", seconds, peer_seconds, TARGET, note)]
