"""The pipeline's stage that files documents with the published model."""

from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import UUID

from catalog import rows
from catalog.corpus import blobs
from catalog.corpus.batch import Batch
from catalog.filing.models import Model, published
from catalog.taxonomy.models import Filing
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree

if TYPE_CHECKING:
    from engine.classify.filer import Filer


@lru_cache(maxsize=4)
def _filer(model: Model, corpus: UUID) -> "Filer":
    """The corpus is part of the key because a restored database can use a model's id again."""
    from engine.classify.filer import Filer

    return Filer.from_bytes(blobs.read(model.corpus, model.blob))


def file_documents(batch: Batch) -> None:
    tree = Tree(batch.corpus)
    standing = standings(tree, batch.ids)
    if model := published(batch.corpus):
        refiled = [pk for pk, one in standing.items() if one.verdicts]
        verdicts = _filer(model, batch.corpus.uuid).file([entry.tokens for entry in batch.entries])
        for pk, found in zip(batch.ids, verdicts, strict=True):
            before = set(standing[pk].categories)
            standing[pk].verdicts = [one for one in found if one.category in tree.categories]
            if before != set(standing[pk].categories):
                batch.changed.add(pk)

        def write() -> None:
            Filing.objects.filter(document__in=rows.among(refiled)).delete()
            filings = ((pk, *one) for pk in batch.ids for one in standing[pk].verdicts)
            rows.insert(Filing, ["document", "category", "confidence", "is_filed"], filings)

        batch.writes.append(write)
        batch.conditions.append(lambda: Tree(batch.corpus).parents.keys() >= tree.parents.keys())
    for entry in batch.entries:
        entry.categories = tree.with_ancestors(standing[entry.id].categories)
