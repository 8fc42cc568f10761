"""Reading one commit of an index. Cheap to import.

Going through a million hits takes tens of milliseconds, so what would do that asks a tier first:
to find where the newest hits begin, or to estimate counts.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import tantivy
from tantivy import Query

from engine.search.index import (
    MEMORY,
    SCHEMA,
    THINNING,
    TIERS,
    Record,
    all_of,
    at_least,
    everything,
    having,
    pieces,
)

EXACT = 50_000  # hits that are still counted one by one
SAMPLE = 16_000  # beyond that, the most that are looked at
COMMON = 10_000  # documents with a term; going through more costs more time than it tells
SURE = 100  # hits in a sample, which put an estimate within a fifth, 19 times in 20


class Estimate(int):
    """A count that was scaled up from a sample."""

    def __add__(self, other: int) -> "Estimate":
        return Estimate(int(self) + int(other))

    __radd__ = __add__


class Reader:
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
        if query is everything():
            return self.searcher.num_docs
        result: Any = self.searcher.search(query, 1)
        return result.count

    def thinned(self, query: Query) -> tuple[Query, int]:
        """A sample of the hits, and how many each stands for: 1 if they are few, and all there."""
        if self.searcher.num_docs <= EXACT:
            return query, 1
        top = _tier_for(self.searcher.num_docs, SAMPLE // THINNING)
        hits = self.count(all_of([query, having("tier", top)])) * THINNING**top
        if hits <= EXACT:
            return query, 1
        tier = _tier_for(hits, SAMPLE)
        return all_of([query, having("tier", tier)]), THINNING**tier

    def count_roughly(self, query: Query) -> int:
        sample, scale = self.thinned(query)
        return self.count(query) if scale == 1 else Estimate(scale * self.count(sample))

    def _search(self, query: Query, limit: int, field: str | None, **order: Any) -> list[Any]:
        limit = max(1, min(limit, self.searcher.num_docs))
        return self.searcher.search(query, limit, count=False, order_by_field=field, **order).hits

    def _highest(self, query: Query, limit: int, field: str) -> list[Any]:
        """The sample tells how far down to look."""
        sample, scale = self.thinned(query)
        enough = limit // scale * 5 // 4 + 8
        if scale > 1 and len(marks := self._search(sample, enough, field)) == enough:
            above = all_of([query, at_least(field, marks[-1][0] or 0)])
            if len(hits := self._search(above, limit, field)) == limit:
                return hits
        return self._search(query, limit, field)

    def _hits(self, query: Query, limit: int, order: str) -> list[tuple[Any, Any]]:
        """Each hit's id and that of its original."""
        if order == "best":
            hits = self._search(query, limit, None)
        elif order == "oldest":
            hits = self._search(query, limit, "recency", order=tantivy.Order.Asc)
        elif order == "first stored":
            hits = self._search(query, limit, "id", order=tantivy.Order.Asc)
        elif order == "scattered":
            hits = self._search(self.thinned(query)[0], limit, "lot")
        else:
            hits = self._highest(query, limit, "recency")
        addresses = [address for _, address in hits]
        ids, originals = (self.searcher.fast_field_values(f, addresses) for f in ("id", "original"))
        return list(zip(ids, originals, strict=True))

    def ids(self, query: Query, most: int | None = None, order: str = "newest") -> list[int]:
        """Of the hits, copies included. The orders are those of `find`, and "first stored"."""
        return [pk for pk, _ in self._hits(query, most or self.count(query), order)]

    def among(self, query: Query, ids: Collection[int]) -> set[int]:
        """Those of the documents that match."""
        return set(self.ids(all_of([query, having("id", *ids)]), len(ids), "oldest"))

    def scores(self, query: Query, ids: Sequence[int]) -> list[float]:
        """Of those documents, in their order; 0 for one that does not match."""
        hits = self._search(all_of([query, having("id", *ids)]), len(ids), None)
        found: Any = self.searcher.fast_field_values("id", [address for _, address in hits])
        scores = dict(zip(found, (score for score, _ in hits), strict=True))
        return [scores.get(pk, 0.0) for pk in ids]

    def frequency(self, term: str) -> int:
        """How many documents have a term; at most that many, if it is indexed in pieces."""
        return min(self.searcher.doc_freq("text", piece) for piece in pieces(term).split())

    def find(self, query: Query, limit: int, order: str = "best") -> dict[int, int]:
        """The first hits with copies folded, as {id of the original: id to show}.

        The order is "best", "newest", "oldest" or "scattered", which is without regard to score or
        date, and the same each time. A copy stands in for an original that is not among the hits.
        """
        wanted = limit + min(limit, 1000)
        while True:
            hits, folded = self._hits(query, wanted, order), dict[int, int]()
            for pk, original in hits:
                if pk == original or original not in folded:
                    folded[original] = pk
            if len(folded) >= limit or len(hits) < wanted:
                return dict(list(folded.items())[:limit])
            wanted *= 4

    def highest(self, field: str, query: Query) -> int | None:
        return next((value for value, _ in self._highest(query, 1, field)), None)

    def values(self, field: str, most: int) -> list[str]:
        """A text field's commonest values, maybe with some that only deleted documents had."""
        return [value for value, _ in self.searcher.terms_with_prefix(field, "", limit=most)]

    def tally(self, query: Query, field: str, most: int) -> dict[Any, int]:
        """A field's most frequent values among the hits, with their counts."""
        found = self.searcher.aggregate(query, {field: {"terms": {"field": field, "size": most}}})
        return _most_first({one["key"]: one["doc_count"] for one in found[field]["buckets"]})

    def estimate(
        self, query: Query, field: str, most: int, known: Iterable[Any] = ()
    ) -> dict[Any, int]:
        """A tally, from a sample if there are many hits.

        Of the `known` values, those that are rare in the sample are counted exactly.
        """
        sample, scale = self.thinned(query)
        found = self.tally(sample, field, most)
        if scale == 1:
            return found
        counts: dict[Any, int] = {value: Estimate(count * scale) for value, count in found.items()}
        if rare := [value for value in known if found.get(value, 0) < SURE]:
            exact = self.tally(all_of([query, having(field, *rare)]), field, most)
            counts |= {value: exact[value] for value in rare if value in exact}
        return _most_first(counts)

    def variety(self, query: Query, field: str, of: str, most: int) -> dict[Any, tuple[int, int]]:
        """For a field's commonest values: their hits, and the distinct values of `of` in those."""
        inner = {"of": {"terms": {"field": of, "size": 1000}}}
        request = {"outer": {"terms": {"field": field, "size": most}, "aggs": inner}}
        buckets = self.searcher.aggregate(query, request)["outer"]["buckets"]
        return {one["key"]: (one["doc_count"], len(one["of"]["buckets"])) for one in buckets}


def _tier_for(hits: int, most: int) -> int:
    return next((tier for tier in range(1, TIERS) if hits <= most * THINNING**tier), TIERS)


def _most_first(counts: dict[Any, int]) -> dict[Any, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
