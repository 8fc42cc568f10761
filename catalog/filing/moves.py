"""What would move if another model were published."""

from collections import Counter
from dataclasses import dataclass, field, replace

from catalog.corpus.batch import Batch, analyse
from catalog.filing import versions
from catalog.filing.filing import decide
from catalog.filing.models import Model
from catalog.filing.training import spread
from catalog.rows import chunked
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree

SAMPLE = 2000  # documents; few enough to file while a page loads
AT_ONCE = 400  # which keeps a web server small


@dataclass
class Moves:
    tried: int = 0
    gained: Counter[int] = field(default_factory=Counter)  # by category
    lost: Counter[int] = field(default_factory=Counter)
    documents: dict[int, tuple[list[int], list[int]]] = field(default_factory=dict)  # from, to


def moves(model: Model, tree: Tree) -> Moves:
    """Complete documents never move, so the sample leaves them out."""
    found, corpus = Moves(), model.corpus
    sample = spread(corpus, corpus.documents.filter(is_complete=False), SAMPLE)
    parts = (some for one in Batch.each(corpus, sample) for some in chunked(one.entries, AT_ONCE))
    for batch in (Batch(corpus, some) for some in parts):
        analyse(batch)
        standing = standings(tree, batch.ids)
        for pk, verdicts in zip(batch.ids, decide(batch, tree, versions.load(model)), strict=True):
            before = standing[pk].categories
            after = replace(standing[pk], verdicts=verdicts).categories
            found.tried += 1
            if set(before) != set(after):
                found.documents[pk] = before, after
                found.gained.update(set(after) - set(before))
                found.lost.update(set(before) - set(after))
    return found
