"""The figures of one size, by section and name."""

import os
import subprocess
import time

from catalog.corpus.models import Corpus
from catalog.corpus.order import cursor_of
from catalog.jobs.models import ACTIVE
from portal import pipeline
from portal.accounts.models import User
from tests.benchmarks.scale import addresses
from tests.benchmarks.scale.growing import FURTHER
from tests.benchmarks.scale.timing import Visitor, peak_megabytes
from tests.installation import wait_for

IMPORTED = 20_000


def _command(galpi, *arguments):
    """Its seconds, from start to end, and its peak megabytes."""
    start = time.perf_counter()
    process = galpi.start(*arguments, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def commands(shed, size):
    """They leave the corpus trained and clustered, as the pages need it."""
    galpi, backup = shed.galpi, shed.galpi.folder / "backup"
    verbs = {
        "--help": ["--help"],
        "corpus": ["corpus", "main"],
        "search": ["search", "tanker talks"],
        "taxonomy export": ["taxonomy", "export"],
        "train": ["train"],
        "cluster": ["cluster"],
        "export": ["export"],
        "backup": ["backup", backup],
    }
    galpi.run("search", "tanker")  # migrates a kept folder, and builds its index anew if need be
    done = {name: _command(galpi, *arguments) for name, arguments in verbs.items()}
    backup.unlink()
    return {
        "command": {name: seconds for name, (seconds, _) in done.items()},
        "memory": {name: done[name][1] for name in ("train", "cluster", "export")},
    }


def portal(shed, size):
    corpus = Corpus.objects.get()
    some = addresses.Choices(corpus, size)
    with shed.galpi.serving() as server:
        visitor = Visitor(server, User.objects.get())
        for _ in range(2):  # until the workers are warm, and what starts unasked is over
            time.sleep(5)
            wait_for(lambda: not corpus.jobs.filter(state__in=ACTIVE).exists(), "rest")
        return {
            "page": visitor.reading(addresses.pages(some)),
            "API": visitor.reading(addresses.routes(some)),
            "action": visitor.writing(some),
            "memory": peak_megabytes(server),
        }


def arrivals(shed, size):
    seconds, megabytes = _command(shed.galpi, "import", shed.file(size, size + IMPORTED))
    return {"pipeline": {"one document": seconds / IMPORTED}, "memory": {"import": megabytes}}


def portal_during_import(shed, size):
    corpus = Corpus.objects.get()
    some = addresses.Choices(corpus, 0)
    with shed.file(size + IMPORTED, size + FURTHER).open("rb") as file:
        job = pipeline.start_import(corpus, "further.jsonl", file)
    with shed.galpi.serving() as server:
        visitor = Visitor(server, User.objects.get())
        wait_for(lambda: job.refresh_from_db() or job.done, "the import")
        pages = visitor.reading(addresses.pages(some))
        job.refresh_from_db()
        assert job.is_active or cursor_of(corpus).backlog, "the import ended before the pages did"
        return {"page": pages, "memory": peak_megabytes(server)}
