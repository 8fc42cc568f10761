"""What happens to a new document, in what order, and the jobs that make it happen."""

from dataclasses import replace
from typing import IO, Any, Literal

from django.db import transaction
from django.utils.translation import gettext_noop

from catalog.clusters.placing import join_clusters
from catalog.corpus import changelog, order
from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Corpus, Cursor, Import
from catalog.filing import training, versions
from catalog.filing.filing import file_documents
from catalog.filing.models import published
from catalog.intake import importing, tables
from catalog.intake.followers import Followers
from catalog.intake.readers import suffix_of
from catalog.jobs.models import ACTIVE, Job
from catalog.jobs.queue import BULK, LONG, SHORT, Task, give_way
from catalog.jobs.running import Run
from catalog.meaning.embedding import embed
from catalog.search.copies import fold_copies
from catalog.topics import regrouping
from catalog.topics.detection import detect_events
from engine.classify.settings import Settings
from portal import ahead
from portal.alerts.queueing import queue_alerts
from portal.profiles.heirs import refold_matches
from portal.profiles.matching import match_profiles
from portal.profiles.recategorising import recategorising

Publishing = Literal["always", "unless worse", "never"]

IMPORT = Task("portal.pipeline.run_import", gettext_noop("Import"), BULK)
SMALL_IMPORT = replace(IMPORT, queue=SHORT, lane="small")
TRAIN = Task("portal.pipeline.run_training", gettext_noop("Learn from the labels"), LONG)
ADVANCE = Task("portal.pipeline.advance", gettext_noop("File and group documents"), SHORT)
FOLLOWERS = Followers(regrouping.rebuild, recategorising)


def process(batch: Batch) -> None:
    embed(batch)
    fold_copies(batch)
    file_documents(batch)
    if batch.corpus.is_stream:
        detect_events(batch)
    join_clusters(batch)
    refold_matches(batch)
    match_profiles(batch)
    queue_alerts(batch)
    batch.changed.update(batch.ids)


def revisit(batch: Batch) -> None:
    """Go over processed documents again, after the model or the corpus's words have changed."""
    embed(batch)
    file_documents(batch)
    match_profiles(replace(batch, entries=[e for e in batch.entries if e.id in batch.changed]))


def setup_of(corpus: Corpus) -> str:
    model = published(corpus)
    edition = Cursor.objects.filter(corpus=corpus).values_list("edition", flat=True).first()
    return f"{corpus.lexicon.version}, model {model.pk if model else None}, edition {edition}"


def advance(run: Run) -> None:
    """Move a corpus's cursor to the end. New documents always go before revisits."""
    while True:
        corpus = Corpus.objects.get(pk=run.job.corpus_id)
        order.try_again(corpus)
        cursor = order.cursor_of(corpus)
        if cursor.setup != (setup := setup_of(corpus)):
            cursor.setup, cursor.stale = setup, cursor.processed
        run.report(total=run.job.done + cursor.backlog)
        ahead.clear(corpus, cursor)
        ahead.offer(corpus, cursor)
        if not cursor.backlog:
            break
        _take_batch(run, corpus, cursor)
        if cursor.backlog and give_way(run.job):
            return


def _take_batch(run: Run, corpus: Corpus, cursor: Cursor) -> None:
    backlog, is_new = cursor.backlog, cursor.processed < cursor.admitted
    batch = (order.next_batch if is_new else order.stale_batch)(corpus, cursor)
    batch.is_suspect = run.job.lapses > 0
    ahead.collect(run, batch)
    analyse(batch)
    if batch.entries:
        (process if is_new else revisit)(batch)
    with run.saving():
        changelog.lock(corpus)
        if batch.is_current():
            for write in batch.writes:
                write()
            changelog.record(corpus, sorted(batch.changed))
            cursor.save(update_fields=["processed", "setup", "stale"])
            run.report(done=run.job.done + backlog - cursor.backlog)


def start_import(
    corpus: Corpus,
    name: str,
    file: IO[bytes],
    user: Any = None,
    is_bundle: bool = False,
    **options: Any,
) -> Job:
    return request_import(importing.receive(corpus, name, file, is_bundle), user, **options)


@transaction.atomic
def request_import(origin: Import, user: Any = None, **options: Any) -> Job:
    """The options are those of `importing.Options`, and `more_follow`. Asking twice adds no job."""
    if not Import.objects.filter(pk=origin.pk, is_draft=True).update(is_draft=False):
        return IMPORT.jobs(origin.corpus_id).get(arguments__origin=origin.pk)
    task = SMALL_IMPORT if _may_pass(origin, user) else IMPORT
    return task.request(origin.corpus_id, user, origin.name, origin=origin.pk, **options)


def _may_pass(origin: Import, user: Any) -> bool:
    """A table keeps its place behind its sender's large files, as it may correct their rows."""
    large = IMPORT.jobs(origin.corpus_id).filter(state__in=ACTIVE, lane=IMPORT.lane, user=user)
    is_table = suffix_of(origin.name) in tables.SUFFIXES
    return importing.is_small(origin) and not (is_table and large.exists())


def _hand_on(corpus: Corpus) -> None:
    ADVANCE.request(corpus.pk)
    ahead.offer(corpus, order.cursor_of(corpus))


def run_import(run: Run, origin: int, more_follow: bool = False, **options: Any) -> None:
    importing.store(
        run,
        origin,
        importing.Options(**options),
        then=lambda: _hand_on(run.job.corpus),
        followers=FOLLOWERS,
        more_follow=more_follow,
    )


def run_training(run: Run, options: dict[str, Any], publish: Publishing = "always") -> None:
    if "version" in run.job.result:  # its worker died just after saving
        return
    corpus, options = run.job.corpus, Settings.of(options).options()
    documents = order.cursor_of(corpus).admitted
    current, trained = published(corpus), training.train(run, Settings.of(options))
    is_automatic = publish == "unless worse"
    setback = versions.setback(trained, versions.load(current)) if is_automatic else None
    contents, result = trained.contents(), {"examples": len(trained.examples), "f1": trained.f1()}
    with run.saving():
        fields = {"options": options, "documents": documents, "setback": setback, **result}
        model = versions.add(corpus, contents, is_automatic=is_automatic, **fields)
        # An editor's choice of a version, made while this one was training, stands.
        if publish == "always" or (is_automatic and not setback and published(corpus) == current):
            versions.publish(model)
            ADVANCE.request(corpus.pk)
        result |= {"version": model.version, "published": model.is_published}
        run.report(done=run.job.total, result=options | result)
