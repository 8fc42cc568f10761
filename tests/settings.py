"""The portal's own settings, in a data folder that lasts for one run."""

import os
import tempfile

_parent = os.environ.get("GALPI_TEST_FOLDER") or None
_folder = tempfile.TemporaryDirectory(prefix="galpi-tests-", dir=_parent)
os.environ["GALPI_DATA"] = _folder.name

from portal.settings import *  # noqa: E402, F403
from portal.settings import DATA_FOLDER, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each new test client would first list all static files
