"""A data folder from each release, written by that release's own code. All its text is invented.

Each archive holds the folder, and `expected.json`: what that release itself read from it.
"""

from pathlib import Path

HERE = Path(__file__).parent
PASSWORD = "a fixture's password"


def contents(galpi):
    """Read by whichever release `galpi` runs."""
    (stored,) = galpi.script((HERE / "reading.py").read_text())
    return stored | {"export": galpi.run("export")}
