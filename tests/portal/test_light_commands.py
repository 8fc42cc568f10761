"""Commands that compute nothing start without the libraries that take seconds to load."""

import re
import sys

from portal.cli import USAGE
from tests.news import labelled, overnight

HEAVY = {"numpy", "scipy", "numba", "sklearn", "torch", "mecab_ko", "rjieba", "ninja", "pydantic"}
VERBS = re.findall(r"^  (\w+) ", USAGE, re.MULTILINE)
ROWS = labelled(2) + overnight()
EVERY_HELP = f"""
import contextlib, sys
from portal.cli import main
for verb in {["", *VERBS]}:
    sys.argv[1:] = f"{{verb}} --help".split()
    with contextlib.suppress(SystemExit):
        main()
"""


def traced(galpi, *arguments):
    """What Python prints, and which of those libraries it loads."""
    galpi.command = [sys.executable, "-X", "importtime"]
    status, output, messages = galpi.attempt_afresh(*arguments)
    assert status == 0, messages[-1000:]
    return output, HEAVY & set(re.findall(r"\| +(\w+)[\w.]*$", messages, re.MULTILINE))


def test_help_loads_no_numerical_library(galpi):
    output, loaded = traced(galpi, "-c", EVERY_HELP)
    assert re.findall(r"^usage: galpi (\w+)", output, re.MULTILINE) == ["VERB", *VERBS]
    assert not loaded


def test_a_light_command_loads_no_numerical_library(galpi):
    assert "numpy" in traced(galpi, "-m", "portal", "import", galpi.file(ROWS))[1]
    for command in ("corpus main", "taxonomy export", "feeds list", "export", "backup all.zip"):
        assert not traced(galpi, "-m", "portal", *command.split())[1], command


def test_the_apis_reference_loads_its_scripts_from_the_portal(db, admin_client):
    addresses = re.findall(r'(?:src|href)="(.*?)"', admin_client.get("/api/docs").text)
    assert len(addresses) > 2
    assert all(one[0] == "/" and admin_client.get(one).status_code == 200 for one in addresses)
