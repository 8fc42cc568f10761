"""Commands in processes of their own, forked from one that has loaded the large libraries.

Loading them is most of a short command's time. Galpi's own modules are loaded anew by each.
"""

import os
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from tests.installation import Installation

LIBRARIES = """celery django.contrib.admin django.core.management django.db.migrations numba
    numba.np.arraymath pytest scipy.optimize scipy.sparse tantivy""".split()

_context = get_context("forkserver")
_context.set_forkserver_preload([__name__, *LIBRARIES])


def _main(environment, folder, arguments, files):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, file in enumerate(files, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["galpi", *arguments]
    from portal.cli import main

    main()


class Forked(Installation):
    attempt_afresh = Installation.attempt  # where the start or the exit is what is tested

    def attempt(self, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "output"), Path(folder, "messages")
            given = self.environment, self.folder, list(map(str, arguments)), files
            process = _context.Process(target=_main, args=given)
            process.start()
            process.join()
            return process.exitcode, *(file.read_bytes().decode() for file in files)
