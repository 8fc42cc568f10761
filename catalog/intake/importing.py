"""An import: the file is kept in the database until a job has stored its rows."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from catalog.corpus import blobs, changelog, order
from catalog.corpus.batch import MOST_CHARACTERS
from catalog.corpus.models import Corpus, Import
from catalog.intake import bulletins, readers, storing
from catalog.intake.columns import fields_of
from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.records import Record, record_of
from catalog.jobs.running import JobError, Run
from catalog.rows import CHUNK, chunked
from catalog.taxonomy.tree import Tree

OUTCOMES = ("added", "updated", "unchanged", "refused")
BULLETINS = 100  # rows divided between two reports of progress
NAMED_REFUSALS = 1000  # further ones are only counted


def receive(corpus: Corpus, name: str, file: IO[bytes]) -> Import:
    """Raises `BadFile` for a kind of file that cannot be imported."""
    readers.reader_for(name)
    origin = corpus.imports.create(name=name)
    blobs.write(corpus, f"import/{origin.pk}", file)
    return origin


@contextmanager
def _opened(origin: Import) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.writelines(blobs.chunks(origin.corpus, f"import/{origin.pk}"))
        yield file


def _date_column(origin: Import, encoding: str | None) -> Iterator[Any]:
    with _opened(origin) as file:
        for _, cells in readers.read(readers.reader_for(origin.name), file, encoding):
            if isinstance(cells, dict):
                yield cells.get(fields_of(tuple(cells)).get("published", ""))


class _Importer:
    """Stores a file's rows a chunk at a time, and goes on from where its job last saved."""

    def __init__(
        self,
        run: Run,
        origin: Import,
        dates: Dates,
        segment: bool,
        regroup: bulletins.Regroup | None,
    ) -> None:
        self.run, self.origin, self.dates, self.tree = run, origin, dates, Tree(origin.corpus)
        self.segment, self.regroup = segment, regroup
        self.counts = Counter({name: run.job.result.get(name, 0) for name in OUTCOMES})
        if "removed" in run.job.result:
            self.counts["removed"] = run.job.result["removed"]
        self.refusals: list[list[Any]] = run.job.result.get("refusals", [])
        self.line: int = run.job.result.get("line", 0)
        self.records: list[Record] = []
        self.characters = 0

    def take(self, line: int, cells: readers.Cells | BadRow) -> None:
        try:
            if isinstance(cells, BadRow):
                raise cells
            self.records.append(record_of(line, cells, self.dates, self.tree))
            self.characters += len(self.records[-1].fields.get("text", ""))
        except BadRow as error:
            self._refuse(line, str(error))
        self.line = line

    def _refuse(self, line: int, cause: str) -> None:
        self.counts["refused"] += 1
        if len(self.refusals) < NAMED_REFUSALS:
            self.refusals.append([line, cause])

    @property
    def is_full(self) -> bool:
        most = BULLETINS if self.segment else CHUNK
        return len(self.records) >= most or self.characters > MOST_CHARACTERS

    def save(self, done: int) -> None:
        division = bulletins.divide(self.origin.corpus, self.records, self.segment)
        with self.run.saving():
            changelog.lock(self.origin.corpus)
            self.tree = Tree(self.origin.corpus)
            for records in chunked(division.records):
                plan = storing.Plan(self.origin.corpus, records, self.tree)
                plan.write(self.origin)
                for record, status in zip(records, plan.statuses, strict=True):
                    if status == "refused":
                        self._refuse(record.line, storing.EMPTY)
                    else:
                        self.counts[status] += 1
            if removed := division.save(self.regroup):
                self.counts["removed"] += removed
            result = {**self.counts, "refusals": sorted(self.refusals), "line": self.line}
            self.run.report(done=done, result=result)
        self.records, self.characters = [], 0


def store(
    run: Run,
    origin_id: int,
    then: Callable[[], object],
    more_follow: bool = False,
    dates: str | None = None,
    encoding: str | None = None,
    segment: bool = False,
    regroup: bulletins.Regroup | None = None,
) -> None:
    """Store an import's rows, number them, and call `then` in the same transaction.

    If more files follow, the last one numbers them all, so that they are taken by date together.
    If the file turns unreadable, the rows before that point go in and the job fails.
    With `segment`, a bulletin is stored as its stories; `regroup` gets the events of stale ones.
    """
    origin = Import.objects.get(pk=origin_id)
    if "problem" not in run.job.result:  # which the last transaction sets
        reader = Dates(origin.corpus.zone, dates, lambda: _date_column(origin, encoding))
        problem = _store_rows(_Importer(run, origin, reader, segment, regroup), encoding)
        with run.saving():
            changelog.lock(origin.corpus)
            blobs.delete(origin.corpus, f"import/{origin.pk}")
            if not more_follow:
                order.admit(origin)
                then()
            run.report(result=run.job.result | {"problem": problem})
    if run.job.result["problem"]:
        raise JobError(run.job.result["problem"])


def _store_rows(importer: _Importer, encoding: str | None) -> str | None:
    run, origin, problem = importer.run, importer.origin, None
    with _opened(origin) as file:
        run.report(total=file.tell())
        try:
            for line, cells in readers.read(readers.reader_for(origin.name), file, encoding):
                if line > importer.line:
                    importer.take(line, cells)
                if importer.is_full:
                    importer.save(done=file.tell())
        except BadFile as error:
            problem = f"{origin.name}: {error}."
    importer.save(done=run.job.total)
    return problem
