"""Commands that compute nothing start without the libraries that take seconds to load."""

import re
import sys

import pytest

from portal.cli import USAGE
from tests.installation import Installation
from tests.news import labelled

HEAVY = {"numpy", "scipy", "numba", "sklearn", "torch", "mecab_ko", "rjieba", "ninja", "pydantic"}
VERBS = re.findall(r"^  (\w+) ", USAGE, re.MULTILINE)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """Which of them a command loads, in a data folder that has documents."""
    folder = tmp_path_factory.mktemp("light")
    galpi = Installation(folder, embedded=True)
    galpi.run("import", galpi.file(labelled(2)))
    galpi.command = [sys.executable, "-X", "importtime", "-m", "portal"]

    def loaded(command):
        status, _, messages = galpi.attempt(*command.split())
        assert status == 0, messages[-1000:]
        return HEAVY & set(re.findall(r"\| +(\w+)[\w.]*$", messages, re.MULTILINE))

    assert "numpy" in loaded("search bank")
    return loaded


@pytest.mark.parametrize("verb", ["", *VERBS])
def test_help_loads_no_numerical_library(loaded, verb):
    assert not loaded(f"{verb} --help")


@pytest.mark.parametrize(
    "command",
    ["corpus main", "taxonomy export", "feeds list", "export", "backup all.zip"],
)
def test_a_light_command_loads_no_numerical_library(loaded, command):
    assert not loaded(command)


def test_the_apis_reference_loads_its_scripts_from_the_portal(db, admin_client):
    addresses = re.findall(r'(?:src|href)="(.*?)"', admin_client.get("/api/docs").text)
    assert len(addresses) > 2
    assert all(one[0] == "/" and admin_client.get(one).status_code == 200 for one in addresses)
