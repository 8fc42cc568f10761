"""The documents that a clustering covers, and what it reads of them."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from tantivy import Query

from catalog import rows
from catalog.corpus.models import Corpus, Document
from catalog.meaning.models import Embedding
from catalog.search.finding import Finder
from catalog.search.index import Index
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree
from engine.cluster.items import Item, Links
from engine.search.index import between, having
from engine.text.tokens import Text, Tokens

FACETS = ("topic", "category", "source", "language")


def originals(corpus: Corpus, after: int, last: int) -> list[int]:
    """Within a range of sequence numbers."""
    found = corpus.documents.filter(sequence__gt=after, sequence__lte=last, duplicate_of=None)
    return list(found.order_by("sequence").values_list("pk", flat=True))


def limits(scope: dict[str, Any]) -> list[Query]:
    """All that it asks for, but its words."""
    found = [having(name, scope[name]) for name in FACETS if name in scope]
    if scope.keys() & {"since", "until"}:
        ends = scope.get("since", str(date.min)), scope.get("until", str(date.max))
        found.append(between(*map(date.fromisoformat, ends)))
    return found


def matching(corpus: Corpus, scope: dict[str, Any]) -> list[int]:
    """Copies folded. Raises `QueryError`."""
    finder = Finder(corpus, Index(corpus).reader(wait=True))
    query = finder.matching(scope.get("q", ""), *limits(scope))
    return sorted(finder.reader.find(query, finder.reader.count(query) or 1, "newest").values())


def items(ids: Sequence[int], tree: Tree | None = None, encoder: str = "") -> list[Item]:
    """For at most a chunk of documents; with categories given the tree, and vectors the model."""
    stored = Embedding.objects.filter(document__in=rows.among(ids), space__model=encoder)
    vectors = dict(stored.values_list("document", "vector")) if encoder else {}
    found: Any = Document.objects.filter(pk__in=rows.among(ids), analysis__isnull=False)
    fields = ["pk", "source", "day", *(f"analysis__{field}" for field in Tokens._fields)]
    standing = standings(tree, ids) if tree else {}
    return [
        Item(pk, Tokens(*tokens), source, day)._replace(
            categories=frozenset(tree.with_ancestors(standing[pk].categories) if tree else ()),
            vector=bytes(vectors.get(pk, b"")),
        )
        for pk, source, day, *tokens in found.order_by("pk").values_list(*fields)
    ]


def texts(ids: Sequence[int]) -> list[Text]:
    found = Document.objects.filter(pk__in=rows.among(ids))
    rows_by_id = {row[0]: row[1:] for row in found.values_list("pk", "title", "text")}
    return [Text(*rows_by_id.get(pk, ())) for pk in ids]


def links(corpus: Corpus) -> Links:
    """Between the originals of the documents that were paired."""
    fields = "is_together", "first", "first__duplicate_of", "second", "second__duplicate_of"
    said: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for is_together, a, first, b, second in corpus.pairings.order_by("pk").values_list(*fields):
        said[is_together].append((first or a, second or b))
    return Links(said[True], said[False])
