"""The vectors that training and filing take, where a corpus has meaning switched on."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

from catalog.corpus.batch import Batch, analyse
from catalog.corpus.models import Document
from catalog.jobs.running import Run
from catalog.meaning import embedding, encoding
from catalog.rows import among
from catalog.taxonomy.models import Label
from catalog.taxonomy.tree import Tree

if TYPE_CHECKING:
    from engine.arrays import Floats
    from engine.classify.sense import Vectors

COMPARED = 2000  # of a category's latest examples, among which the nearest is found


def for_training(
    run: Run, tree: Tree, examples: Sequence[int], unlabelled: Sequence[int]
) -> "Vectors":
    """Examples that have no vector yet get one now. Unlabelled documents are not waited for."""
    import numpy as np

    from engine.classify.sense import Vectors

    lacking = compress(examples, np.count_nonzero(embedding.vectors(examples), axis=1) == 0)
    for batch in Batch.each(tree.corpus, Document.objects.filter(pk__in=among(lacking))):
        analyse(batch)
        embedding.embed(batch)
        run.report(done=0)
    active = sorted(tree.active)
    names = encoding.encode([tree.categories[pk].wording for pk in active])
    rows = embedding.vectors([*examples, *unlabelled])
    if not rows.shape[1]:
        rows = np.zeros((len(rows), names.shape[1]), np.float32)
    taught, others = np.split(rows, [len(examples)])
    wordings = dict(zip(active, names, strict=True))
    return Vectors(encoding.model_name(), taught, wordings, others[others.any(axis=1)])


def of(batch: Batch) -> "Floats | None":
    """Those that the entries carry, or else those that are stored. None if there are none."""
    from engine.vectors.meaning import directions

    carried = [entry.vector for entry in batch.entries]
    rows = directions(carried) if any(carried) else embedding.vectors(batch.ids)
    return rows if rows.any() else None


def nearest_example(document: int, vector: "Floats", category: int) -> Document | None:
    """Of those that people have put in a category, the one that means most nearly the same."""
    labels = Label.objects.filter(category=category, is_yes=True).exclude(document=document)
    ids = list(labels.order_by("-pk").values_list("document", flat=True)[:COMPARED])
    rows = embedding.vectors(ids)
    if not rows.any():
        return None
    return Document.objects.filter(pk=ids[(rows @ vector).argmax()]).first()
