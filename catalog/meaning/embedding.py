"""Giving documents their vectors: the pipeline's stage, and the job for those that came before."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any
from zlib import crc32

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog import rows
from catalog.corpus import changelog, order
from catalog.corpus.batch import Batch, Entry
from catalog.corpus.models import Corpus, Document
from catalog.jobs.models import Job, State
from catalog.jobs.queue import LONG, Task
from catalog.jobs.running import Run
from catalog.meaning import encoding
from catalog.meaning.models import Embedding, Space

if TYPE_CHECKING:
    from engine.arrays import Floats

EMBED = Task("catalog.meaning.embedding.catch_up", gettext_noop("Read for meaning"), LONG)
AT_ONCE = 500  # documents between two saves


def space_of(corpus: Corpus) -> Space:
    """Vectors of another model are dropped, so load the installation's own first."""
    spaces, name = Space.objects.filter(corpus=corpus), encoding.model_name()
    with transaction.atomic():
        changelog.lock(corpus)
        spaces.exclude(model=name).delete()
        return Space.objects.get_or_create(corpus=corpus, model=name)[0]


def vectors(ids: Iterable[int]) -> "Floats":
    """A unit row for each document; zeros for one without a vector, and no columns if none has."""
    from engine.vectors.meaning import directions

    ids, found = list(ids), dict[int, Any]()
    current = Embedding.objects.filter(space__model=encoding.model_name())
    for chunk in rows.chunked(ids):
        found |= dict(
            current.filter(document__in=rows.among(chunk)).values_list("document", "vector")
        )
    return directions([found.get(pk, b"") for pk in ids])


def embed(batch: Batch) -> None:
    """Give the entries their `vector`, if the corpus has meaning switched on.

    New vectors are stored at once, so that a batch which starts again does not pay twice.
    """
    spaces = Space.objects.filter(corpus=batch.corpus)
    space = spaces.filter(is_on=True, model=encoding.model_name()).first()
    if not (space and encoding.is_installed()):  # `catch_up` will see to them
        batch.writes.append(lambda: spaces.filter(is_whole=True).update(is_whole=False))
        return
    for chunk in rows.chunked(batch.entries, AT_ONCE):
        _embed(space, chunk, transaction.atomic)


def _embed(space: Space, entries: Sequence[Entry], saving: Callable[[], Any]) -> None:
    from engine.vectors.meaning import opening

    texts = {entry.id: opening(entry.text) for entry in entries}
    wanted = {e.id: (e.tokens.language, crc32(texts[e.id].encode())) for e in entries}
    stored = space.embeddings.filter(document__in=rows.among(texts))
    found = {
        pk: bytes(vector)
        for pk, language, digest, vector in stored.values_list(
            "document", "language", "digest", "vector"
        )
        if wanted[pk] == (language, digest)
    }
    if lacking := [pk for pk in texts if pk not in found]:
        found |= zip(lacking, encoding.encoder()([texts[pk] for pk in lacking]), strict=True)
        with saving():
            changelog.lock(space.corpus)
            present = Document.objects.filter(pk__in=rows.among(lacking)).order_by("pk")
            stored.filter(document__in=rows.among(lacking)).delete()
            fields = ["space", "document", "language", "digest", "vector"]
            ids = present.values_list("pk", flat=True)
            rows.insert(Embedding, fields, ((space.pk, pk, *wanted[pk], found[pk]) for pk in ids))
    for entry in entries:
        entry.vector = found[entry.id]


def catch_up(run: Run) -> None:
    """Newest first, until the pipeline, which may have been at work without vectors, is reached."""
    if not encoding.is_on(run.job.corpus):
        return
    corpus, first = run.job.corpus, 0
    try:
        encoding.encoder()
    except encoding.Unavailable:
        if not Embedding.objects.filter(space__corpus=corpus).exists():
            switch(corpus, False)  # it never worked, and must not hold up imports
        raise
    space = space_of(corpus)
    while not space.is_whole:
        last = order.cursor_of(corpus).processed
        documents = corpus.documents.filter(sequence__gt=first, sequence__lte=last)
        ids = list(documents.order_by("-sequence").values_list("pk", flat=True))
        run.report(done=first, total=first + len(ids))
        for chunk in rows.chunked(ids, AT_ONCE):
            if not encoding.is_on(corpus):
                return
            analysed = documents.filter(pk__in=rows.among(chunk), analysis__isnull=False)
            for batch in Batch.each(corpus, analysed):
                _embed(space, batch.entries, run.saving)
            run.report(done=run.job.done + len(chunk))
        with run.saving():
            changelog.lock(corpus)
            first, space.is_whole = last, order.cursor_of(corpus).processed == last
            space.save(update_fields=["is_whole"])
            if space.is_whole:
                changelog.record(corpus, [], affects_training=True)


def _is_behind(corpus: Corpus) -> bool:
    whole = Space.objects.filter(corpus=corpus, model=encoding.model_name(), is_whole=True)
    return encoding.is_on(corpus) and not whole.exists()


def request_if_behind(corpus: Corpus) -> None:
    """As after a change of model. A job that failed or was cancelled is not started again."""
    states = EMBED.jobs(corpus.pk).order_by("pk").values_list("state", flat=True)
    if _is_behind(corpus) and states.last() in (None, State.DONE):
        EMBED.request(corpus.pk)


def check_installed() -> None:
    if not encoding.is_installed():
        raise ValidationError(
            _(
                "Meaning needs an extra. In Galpi's folder, run `make install EXTRAS=meaning`"
                " or `pip install '.[meaning]'`, and start Galpi again."
            )
        )


@transaction.atomic
def switch(corpus: Corpus, is_on: bool, user: Any = None) -> Job | None:
    """Gives the job that reads the documents already there. Raises `ValidationError`."""
    changelog.lock(corpus)
    if is_on:
        check_installed()
        Space.objects.get_or_create(corpus=corpus, defaults={"model": encoding.model_name()})
    if Space.objects.filter(corpus=corpus).exclude(is_on=is_on).update(is_on=is_on):
        changelog.record(corpus, [], affects_training=True)
    return EMBED.request(corpus.pk, user) if _is_behind(corpus) else None
