import subprocess
import sys

from tests.shared import ROOT

RUN = """
import doctest, sys
failed, tried = doctest.testfile(sys.argv[1], module_relative=False, encoding="utf-8")
assert tried and not failed and "django" not in sys.modules
"""


def test_the_manuals_examples_give_what_it_says_without_django():
    command = [sys.executable, "-c", RUN, ROOT / "docs/library.md"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
