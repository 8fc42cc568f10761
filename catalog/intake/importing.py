"""An import: the file is kept in the database until a job has stored its rows."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.corpus import blobs
from catalog.corpus.models import Corpus, Import
from catalog.intake import archives, sources
from catalog.intake.admitting import NUMBERING, admit
from catalog.intake.followers import Followers
from catalog.intake.loading import Loader, Options
from catalog.jobs.running import JobError, Run

SMALL = 2 << 20  # bytes
ABANDONED = timedelta(days=1)  # after which a file that was only previewed is thrown away


def _blob(origin: Import) -> str:
    return f"import/{origin.pk}"


def is_small(origin: Import) -> bool:
    """Whether it will be stored within a second or so. An archive's size says little."""
    size = blobs.size(origin.corpus, _blob(origin))
    return size <= SMALL and not archives.is_archive(origin.name)


def receive(corpus: Corpus, name: str, file: IO[bytes], is_bundle: bool = False) -> Import:
    """A draft, until a job is requested. Raises `BadFile` for a kind that cannot be imported."""
    if not is_bundle:
        sources.check_name(name)
    for old in corpus.imports.filter(is_draft=True, created__lt=timezone.now() - ABANDONED):
        with transaction.atomic():
            discard_file(old)
            old.delete()
    origin = corpus.imports.create(name=name, is_bundle=is_bundle, is_draft=True)
    file.seek(0)
    blobs.write(corpus, _blob(origin), file)
    return origin


@contextmanager
def opened(origin: Import) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.writelines(blobs.chunks(origin.corpus, _blob(origin)))
        yield file


def discard_file(origin: Import) -> None:
    blobs.delete(origin.corpus, _blob(origin))


def store(
    run: Run,
    origin_id: int,
    options: Options,
    then: Callable[[], object],
    followers: Followers,
    more_follow: bool = False,
) -> None:
    """Store an import's rows, number them, and call `then` in each transaction that numbers.

    If more files follow, the last one numbers them all, so that they are taken by date together.
    If the file turns unreadable, the rows before that point go in and the job fails.
    """
    origin = Import.objects.get(pk=origin_id)
    if origin.is_undone:
        raise JobError(_("%s: the import was undone; import the file again.") % origin.name)
    if "problem" not in run.job.result:  # which is set once it is read
        with opened(origin) as file:
            problem = Loader(run, origin, options, followers).read(file)
        due = {} if more_follow else {NUMBERING: None}
        run.report(result=run.job.result | {"problem": problem} | due)
    if NUMBERING in run.job.result:
        admit(run, origin, then)
    blobs.delete_by_chunk(origin.corpus, _blob(origin))
    if run.job.result["problem"]:
        raise JobError(run.job.result["problem"])
