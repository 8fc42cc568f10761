"""The figures of one size, by section and name."""

import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from catalog.clusters.models import Clustering
from catalog.corpus.models import Corpus
from catalog.corpus.order import cursor_of
from catalog.jobs.models import ACTIVE, Job
from portal import pipeline
from portal.accounts.models import User
from portal.briefings import choosing
from tests.benchmarks.scale import addresses
from tests.benchmarks.scale.growing import FURTHER
from tests.benchmarks.scale.timing import Visitor, megabytes, memory_of
from tests.installation import Installation, wait_for
from tests.news import STRIKE, STRIKE_AGAIN

IMPORTED, BRIEFED = 20_000, 8
WARMING = 8  # seconds


def _command(galpi, *arguments):
    """Its seconds, from start to end, and its peak megabytes."""
    start, peak = time.perf_counter(), 0
    process = galpi.start(*arguments, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, megabytes(process.pid))
        time.sleep(0.01)
    assert process.returncode == 0, arguments
    return time.perf_counter() - start, peak


def commands(shed, size):
    galpi, backup = shed.galpi, shed.galpi.folder / "backup"
    pair = [{"title": "", "text": text} for text in (STRIKE, STRIKE_AGAIN)]
    verbs = {
        "--help": ["--help"],
        "corpus": ["corpus", "main"],
        "search": ["search", "tanker talks"],
        "taxonomy export": ["taxonomy", "export"],
        "feeds list": ["feeds", "list"],
        "link, one pair": [
            "link",
            galpi.file([{"id": 1, "a": pair[0], "b": pair[1]}]),
            "--corpus=main",
        ],
        "train": ["train"],
        "cluster": ["cluster"],
        "export": ["export"],
        "backup": ["backup", backup],
    }
    galpi.run("search", "tanker")  # migrates a kept folder, and builds its index anew if need be
    done = {name: _command(galpi, *arguments) for name, arguments in verbs.items()}
    with tempfile.TemporaryDirectory(dir=galpi.folder) as elsewhere:
        done["restore"] = _command(Installation(Path(elsewhere), embedded=True), "restore", backup)
    backup.unlink()
    return {
        "command": {name: seconds for name, (seconds, _) in done.items()},
        "memory": {name: done[name][1] for name in ("train", "cluster", "export")},
    }


@contextmanager
def _idle_portal(shed):
    """Once the workers are warm, and what starts unasked is over."""
    with shed.galpi.serving() as server:
        time.sleep(WARMING)
        while Job.objects.filter(state__in=ACTIVE).exists():
            time.sleep(WARMING)
        yield server, Visitor(server, User.objects.get())


def reading(shed, size):
    if not Clustering.objects.exists():
        shed.galpi.run("cluster")
    some = addresses.Choices(Corpus.objects.get(), size)
    for _ in range(BRIEFED):
        with suppress(choosing.Refused):  # it is there already
            choosing.add(some.corpus, User.objects.get(), some.event())
    with _idle_portal(shed) as (server, visitor):
        return {
            "page": visitor.reading(addresses.pages(some)),
            "API": visitor.reading(addresses.routes(some)),
            "memory": memory_of(server),
        }


def arrivals(shed, size):
    seconds, peak = _command(shed.galpi, "import", shed.file(size, size + IMPORTED))
    return {"pipeline": {"one document": seconds / IMPORTED}, "memory": {"import": peak}}


def writing(shed, size):
    """Last, since its labels set off a training."""
    with _idle_portal(shed) as (_, visitor):
        return {"action": visitor.writing(addresses.Choices(Corpus.objects.get(), size))}


def reading_during_import(shed, size):
    corpus = Corpus.objects.get()
    corpus.profiles.filter(name="New").delete()
    some = addresses.Choices(corpus, 0)
    with shed.file(size + IMPORTED, size + FURTHER).open("rb") as file:
        job = pipeline.start_import(corpus, "further.jsonl", file)
    with shed.galpi.serving() as server:
        visitor = Visitor(server, User.objects.get())
        wait_for(lambda: job.refresh_from_db() or job.done, "the import")
        pages = visitor.reading(addresses.pages(some))
        job.refresh_from_db()
        assert job.is_active or cursor_of(corpus).backlog, "the import ended before the pages did"
        return {"page": pages, "memory": memory_of(server)}


IN_TURN = commands, reading, arrivals, writing
