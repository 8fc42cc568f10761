"""What tests need from outside the project: the public data sets and installed programs."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"


def missing(reason):
    """Skip on a user's machine; CI must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"{names[0]} is not installed")


def public(name):
    """No script can install the data sets, so CI too goes without them if they are not there."""
    return DATA / name if DATA.is_dir() else pytest.skip("there is no ../shared/data")


def set_path(name):
    return public(f"{name}.jsonl.gz")


def read_set(name):
    with gzip.open(set_path(name), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def needs_meaning():
    from catalog.meaning.encoding import is_installed

    return is_installed() or missing("the meaning extra is not installed")
