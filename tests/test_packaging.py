"""Installed outside the checkout, Galpi serves its pages and runs its main job."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from tests.installation import Installation
from tests.shared import ROOT, program


def call(*command, **options):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)


@pytest.fixture
def repository(tmp_path):
    """The working tree as a git repository of its own."""
    git, folder = program("git"), tmp_path / "repository"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        call(git, *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_galpi_shows_the_sample(tmp_path, repository, source):
    pip, package = [sys.executable, "-m", "pip"], f"git+{repository.as_uri()}"
    if source == "wheel":
        call(
            *pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, repository
        )
        package = next(tmp_path.glob("galpi-*.whl"))
    # The dependencies are borrowed from this environment, whose path to the checkout is not.
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    call(
        home / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "-I",
        package,
    )
    shutil.rmtree(repository)
    where = "import portal; print(portal.__file__)"
    assert str(home) in subprocess.check_output(
        [home / "bin/python", "-c", where], cwd=home, text=True
    )

    with Installation(tmp_path, [home / "bin/galpi"]) as galpi, galpi.serving("--demo") as server:
        fetch = build_opener(HTTPCookieProcessor(CookieJar())).open
        page = fetch(server.link).read().decode()
        assert "Top events" in page and "Clean energy" in page and "invented" in page
        assert fetch(f"{server.url}/static/galpi/frame.css").status == 200
        assert "Economy" in fetch(f"{server.url}/admin/taxonomy/category/").read().decode()
