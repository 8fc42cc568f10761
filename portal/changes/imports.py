"""Undoing a whole import. Each step takes what is left to do, so it can stop anywhere and go on."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q
from django.utils.translation import gettext as _

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.models import Import
from catalog.intake import importing, revisions
from catalog.jobs.models import Job
from catalog.jobs.running import Run
from catalog.taxonomy.models import Category
from portal.changes import categories, documents
from portal.changes.undo import CannotUndo
from portal.profiles.recategorising import recategorising

OUTCOMES = ("deleted", "restored", "kept", "categories")  # kept, since they have changed again


def check(job: Job) -> None:
    """Raises `CannotUndo` unless that import can be."""
    if job.is_active:
        raise CannotUndo(_("That import is still going on. Cancel it first."))
    if job.result.get("removed"):
        raise CannotUndo(_("That import replaced documents by stories, which cannot be undone."))


def take_back(run: Run, origin: Import) -> None:
    corpus, counts = origin.corpus, Counter({n: run.job.result.get(n, 0) for n in OUTCOMES})
    run.report(total=run.job.done + origin.documents.count() + origin.revisions.count())

    @contextmanager
    def step() -> Iterator[None]:
        with run.saving():
            changelog.lock(corpus)
            yield
            run.report(done=counts.total() - counts["categories"], result=dict(counts))

    added = origin.documents.order_by("-pk").values_list("pk", flat=True)
    while ids := list(added[: documents.AT_ONCE]):
        with step():
            counts["deleted"] += documents.delete(corpus, ids, bury=False)
    while origin.revisions.exists():
        with step():
            latest = list(origin.revisions.order_by("-pk")[: documents.AT_ONCE])
            with recategorising(corpus, [revision.document_id for revision in latest]):
                restored, kept = revisions.take_back(origin, latest)
            counts.update(restored=restored, kept=kept)
    with step():
        origin.originals.all().delete()
        importing.discard_file(origin)
        counts["categories"] += _delete_unused(origin)


def _delete_unused(origin: Import) -> int:
    """The categories that it created, unless someone has used or described them since."""
    corpus = origin.corpus
    wanted = set[int]().union(*corpus.profiles.named_categories())
    for links, target in corpus.categories.values_list("see_also", "merged_into"):
        wanted |= {*links, target}
    bare = Q(labels=None, policy=None, merged_into=None, description="", code="", uri="")
    created = corpus.categories.filter(bare, pk__in=rows.among(set(origin.categories) - wanted))
    count = 0
    for pk in list(created.order_by("-depth").values_list("pk", flat=True)):
        category = Category.objects.get(pk=pk)  # now that its children may have gone
        if not (category.numchild or category.synonyms or category.names):
            categories.delete(category)
            count += 1
    return count
