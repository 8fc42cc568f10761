"""Training a model on people's labels. The machine's filings are never examples."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from catalog.corpus import blobs
from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Corpus
from catalog.filing.models import Model
from catalog.jobs.running import JobError, Run
from catalog.taxonomy.models import Label
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.classify.examples import CannotTrain, Example

if TYPE_CHECKING:
    from engine.classify.filer import Filer

KEPT_MODELS = 3
QUIET = timedelta(seconds=10)  # without a change of labels, before training starts by itself


def examples_of(tree: Tree) -> dict[int, Example]:
    """By document, in sequence."""
    return dict(_examples(tree))


def _examples(tree: Tree) -> Iterator[tuple[int, Example]]:
    is_labelled = Q(is_complete=True) | Exists(Label.objects.filter(document=OuterRef("pk")))
    labelled, last = tree.corpus.documents.filter(is_labelled).order_by("sequence"), 0
    while (batch := Batch.load(tree.corpus, labelled.filter(sequence__gt=last))).entries:
        analyse(batch)  # those that the pipeline has not reached yet
        standing, last = standings(tree, batch.ids), batch.entries[-1].sequence
        for entry in batch.entries:
            one = standing[entry.id]
            yes, no = (frozenset(tree.parents.keys() & ids) for ids in (one.yes, one.no))
            yield (
                entry.id,
                Example(entry.tokens, yes, no, one.is_complete, entry.duplicate_of or entry.id),
            )


def train(run: Run, method: str) -> tuple["Filer", int]:
    """A new filer, and the number of examples behind it."""
    from engine.classify import filer

    tree = Tree(run.job.corpus)
    run.report(done=0, total=100)
    examples = list(examples_of(tree).values())
    try:
        trained = filer.train(
            examples, tree.parents, method, lambda p: run.report(done=int(100 * p))
        )
    except CannotTrain as error:
        raise JobError(str(error)) from None
    return trained, len(examples)


def publish(corpus: Corpus, method: str, examples: int, content: bytes) -> Model:
    model = corpus.trained_models.create(method=method, examples=examples)
    blobs.write(corpus, model.blob, content)
    for old in corpus.trained_models.order_by("-pk")[KEPT_MODELS:]:
        blobs.delete(corpus, old.blob)
        old.delete()
    return model


def labels_settled_since(corpus: Corpus, moment: datetime | None) -> bool:
    """Whether the labels changed after a moment, and have been left alone for a while."""
    change = corpus.changes.filter(affects_training=True).order_by("number").last()
    if (
        not change
        or change.created > timezone.now() - QUIET
        or (moment and change.created < moment)
    ):
        return False
    return Label.objects.filter(category__corpus=corpus, is_yes=True).exists()
