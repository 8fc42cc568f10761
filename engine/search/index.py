"""What a tantivy index of our terms holds, and reading from it. Cheap to import."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

import tantivy
from tantivy import Occur, Query

from engine.text.tokens import PART, WEIGHTLESS, Tokens

FORMAT = 2  # raise it when the schema or the pieces change, and every index is built again
MEMORY = 64_000_000  # bytes that a writer buffers

_LONG_HAN_WORD = re.compile(r"[\u3400-\u9fff]{3,}")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("text", "title"):  # `text` includes the title
        builder.add_text_field(name, tokenizer_name="whitespace")
        builder.add_text_field(f"{name}_words", tokenizer_name="whitespace", index_option="basic")
    for name in ("source", "source_key", "language"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    for name in ("id", "original", "is_copy", "is_first", "category", "event", "topic"):
        builder.add_integer_field(name, indexed=True, fast=True)
    for name in ("day", "recency", "lot"):
        builder.add_integer_field(name, fast=True)
    return builder.build()


SCHEMA = _schema()
UNFILED = 0  # the category of a document that has none


class Record(NamedTuple):
    id: int
    tokens: Tokens
    duplicate_of: int | None = None
    day: date | None = None
    recency: int = 0  # lists show the highest first
    source: str = ""
    categories: Iterable[int] = ()  # ancestors included
    event: int | None = None
    topic: int | None = None
    is_first: bool = False  # likely the first story of its event
    further_events: Iterable[int] = ()


def pieces(terms: str) -> str:
    """Terms as they are indexed: compounds in parts, and long Chinese words in characters.

    A query can then find 中国 in 中国政府, and a word however its context made it split.
    """
    terms = terms.replace(WEIGHTLESS, "").replace(PART, " ")
    return terms if terms.isascii() else _LONG_HAN_WORD.sub(lambda word: " ".join(word[0]), terms)


def having(field: str, *values: int | str) -> Query:
    """Documents with any of the values in a field. It adds nothing to a score."""
    return Query.const_score_query(Query.term_set_query(SCHEMA, field, values), 0)


def between(first: date, last: date) -> Query:
    days = first.toordinal(), last.toordinal()
    return Query.const_score_query(
        Query.range_query(SCHEMA, "day", tantivy.FieldType.Integer, *days), 0
    )


def after(pk: int) -> Query:
    """The documents that were stored after that one."""
    later = Query.range_query(SCHEMA, "id", tantivy.FieldType.Integer, pk, 2**62, False)
    return Query.const_score_query(later, 0)


def everything() -> Query:
    return Query.const_score_query(Query.all_query(), 0)


def all_of(queries: Iterable[Query], without: Iterable[Query] = ()) -> Query:
    wanted = [(Occur.Must, query) for query in queries] or [(Occur.Must, everything())]
    return Query.boolean_query(wanted + [(Occur.MustNot, query) for query in without])


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


class Reader:
    """One commit of an index."""

    def __init__(self, index: tantivy.Index) -> None:
        self.searcher = index.searcher()

    @classmethod
    def of(cls, records: Iterable[Record], threads: int = 2) -> "Reader":
        """A small index in memory. With one thread, ties keep the records' order."""
        from engine.search.documents import document_of

        index = tantivy.Index(SCHEMA)
        index.config_reader("manual")
        writer = index.writer(MEMORY, threads)
        for record in records:
            writer.add_document(document_of(record))
        writer.commit()
        index.reload()
        return cls(index)

    def count(self, query: Query) -> int:
        result: Any = self.searcher.search(query, 1)
        return result.count

    def _hits(self, query: Query, limit: int, order: str) -> list[tuple[Any, Any]]:
        """Each hit's id and that of its original."""
        hits = self.searcher.search(
            query,
            max(1, min(limit, self.searcher.num_docs)),
            count=False,
            order_by_field={"best": None, "scattered": "lot"}.get(order, "recency"),
            order=tantivy.Order.Asc if order == "oldest" else tantivy.Order.Desc,
        ).hits
        addresses = [address for _, address in hits]
        ids, originals = (self.searcher.fast_field_values(f, addresses) for f in ("id", "original"))
        return list(zip(ids, originals, strict=True))

    def ids(self, query: Query) -> list[int]:
        """Of every hit, copies included."""
        return [pk for pk, _ in self._hits(query, self.searcher.num_docs, "newest")]

    def among(self, query: Query, ids: Collection[int]) -> set[int]:
        """Those of the documents that match."""
        return {pk for pk, _ in self._hits(all_of([query, having("id", *ids)]), len(ids), "newest")}

    def scores(self, query: Query, ids: Sequence[int]) -> list[float]:
        """Of those documents, in their order; 0 for one that does not match."""
        within = all_of([query, having("id", *ids)])
        hits = self.searcher.search(within, max(len(ids), 1), count=False).hits
        found: Any = self.searcher.fast_field_values("id", [address for _, address in hits])
        scores = dict(zip(found, (score for score, _ in hits), strict=True))
        return [scores.get(pk, 0.0) for pk in ids]

    def sample(self, query: Query, size: int) -> list[int]:
        """Hits, copies included, drawn without regard to score or date, and the same each time."""
        return [pk for pk, _ in self._hits(query, size, "scattered")]

    def frequency(self, term: str) -> int:
        """How many documents have a term; at most that many, if it is indexed in pieces."""
        return min(self.searcher.doc_freq("text", piece) for piece in pieces(term).split())

    def find(self, query: Query, limit: int, order: str = "best") -> dict[int, int]:
        """The first hits with copies folded, as {id of the original: id to show}.

        The order is "best", "newest", "oldest" or "scattered". A copy stands in for an original
        that is not among the hits.
        """
        wanted = 2 * limit
        while True:
            hits, folded = self._hits(query, wanted, order), dict[int, int]()
            for pk, original in hits:
                if pk == original or original not in folded:
                    folded[original] = pk
            if len(folded) >= limit or len(hits) < wanted:
                return dict(list(folded.items())[:limit])
            wanted *= 4

    def tally(self, query: Query, fields: Sequence[str], most: int) -> dict[str, dict[Any, int]]:
        """For each field, its most frequent values among the hits, with their counts."""
        request = {field: {"terms": {"field": field, "size": most}} for field in fields}
        found = self.searcher.aggregate(query, request)
        return {
            field: {
                bucket["key"]: bucket["doc_count"]
                for bucket in sorted(found[field]["buckets"], key=_most_first)
            }
            for field in fields
        }

    def variety(self, query: Query, field: str, of: str, most: int) -> dict[Any, tuple[int, int]]:
        """For a field's commonest values: their hits, and the distinct values of `of` in those."""
        inner = {"of": {"terms": {"field": of, "size": 1000}}}
        request = {"outer": {"terms": {"field": field, "size": most}, "aggs": inner}}
        buckets = self.searcher.aggregate(query, request)["outer"]["buckets"]
        return {one["key"]: (one["doc_count"], len(one["of"]["buckets"])) for one in buckets}

    def highest(self, field: str, query: Query | None = None) -> int | None:
        request = {field: {"max": {"field": field}}}
        found = self.searcher.aggregate(query or everything(), request)[field]["value"]
        return None if found is None else int(found)


def _most_first(bucket: dict[str, Any]) -> tuple[int, Any]:
    return -bucket["doc_count"], bucket["key"]
