"""Writing a corpus's search index, which is a cache that follows the change log."""

import tantivy

from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.rows import chunked
from catalog.search.records import records
from catalog.search.shelf import Bookmark, Shelf, sweep
from catalog.taxonomy.tree import Tree
from engine.search.index import MEMORY, having

STEP = 20_000  # documents in one commit, after which other corpora get their turn


def catch_up(corpus: Corpus) -> None:
    while step(corpus):
        pass


def step(corpus: Corpus) -> bool:
    """Make one commit, if there is anything to write."""
    shelf = Shelf(corpus)
    with shelf.lock():
        at, latest = shelf.bookmark(), changelog.latest(corpus)
        index = shelf.open() if at else None
        if index and at == Bookmark(latest):
            return False
        if not (at and index and changelog.reaches(corpus, at.change)):
            index, at = shelf.renew(), Bookmark(latest, built=0)
            sweep()
        ids, at = _next(corpus, at)
        _write(Tree(corpus), shelf, index, ids, at)
    return True


def _next(corpus: Corpus, at: Bookmark) -> tuple[list[int], Bookmark]:
    if at.built is None:
        ids, change = changelog.since(corpus, at.change, STEP)
        return ids, Bookmark(change)
    later = corpus.documents.filter(pk__gt=at.built).order_by("pk")
    ids = list(later.values_list("pk", flat=True)[:STEP])
    return ids, at._replace(built=ids[-1] if len(ids) == STEP else None)


def _write(tree: Tree, shelf: Shelf, index: tantivy.Index, ids: list[int], at: Bookmark) -> None:
    from engine.search.documents import document_of

    writer = index.writer(MEMORY, 1)
    try:
        for chunk in chunked(ids):
            writer.delete_documents_by_query(having("id", *chunk))
            for record in records(tree, chunk):
                writer.add_document(document_of(record))
        writer.commit()
        shelf.mark(at)  # readers need not wait for the merges
    finally:
        writer.wait_merging_threads()
    shelf.mark(at)
