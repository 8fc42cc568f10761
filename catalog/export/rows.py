"""A corpus as rows that import again with the same documents and labels."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import F

from catalog.clusters.models import Clustering
from catalog.clusters.outline import Outline
from catalog.corpus.models import Corpus, Document
from catalog.rows import among, chunked
from catalog.search.mentions import further_events
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree

Row = dict[str, Any]


def id_of(key: str | None, is_number: bool) -> str | int | None:
    """A document's id as it was imported."""
    return int(key) if key and is_number else key


def ids_by_pk(documents: Iterable[int]) -> dict[int, str | int | None]:
    return {
        pk: id_of(key, is_number)
        for chunk in chunked(documents)
        for pk, key, is_number in Document.objects.filter(pk__in=chunk).values_list(
            "pk", "key", "key_is_number"
        )
    }


def ids_of(documents: list[int]) -> list[str | int | None]:
    found = ids_by_pk(documents)
    return [found[pk] for pk in documents if pk in found]


def rows_of(corpus: Corpus, chosen: Sequence[int] | None = None) -> Iterator[Row]:
    """Those documents in that order, or else all in sequence."""
    tree, zone = Tree(corpus), corpus.zone
    ordered = corpus.documents.order_by(F("sequence").asc(nulls_last=True), "pk")
    outline = Outline(latest) if (latest := Clustering.objects.current(corpus)) else None

    def paths(ids: list[int]) -> list[str]:
        return [tree.paths[pk] for pk in ids]

    for ids in chunked(ordered.values_list("pk", flat=True) if chosen is None else chosen):
        standing, further = standings(tree, ids), further_events(ids)
        found = Document.objects.filter(pk__in=among(ids)).values(
            *("pk", "key", "key_is_number", "title", "text", "published", "source", "url"),
            *("metadata", "declared_language", "analysis__language"),
            *("report__event", "report__event__topic", "report__novelty"),
            *("duplicate_of", "duplicate_of__key", "duplicate_of__key_is_number", "bulletin__key"),
        )
        documents = {row["pk"]: row for row in found}
        originals = {row["duplicate_of"] or pk for pk, row in documents.items()}
        places = outline.exported(originals) if outline else {}
        for row in filter(None, map(documents.get, ids)):
            one = standing[row["pk"]]
            events = dict.fromkeys(filter(None, [row["report__event"], *further[row["pk"]]]))
            has_several = len(events) > 1 or corpus.detector == Corpus.Detector.TEXTBOOK_ALL
            yield {
                "id": id_of(row["key"], row["key_is_number"]),
                "title": row["title"],
                "text": row["text"],
                "published": row["published"] and row["published"].astimezone(zone).isoformat(),
                "language": row["declared_language"] or row["analysis__language"],
                "source": row["source"],
                "url": row["url"],
                "categories": paths(one.yes),
                "rejected": paths(one.no),
                "complete": one.is_complete,
                "filed": paths(one.filed),
                "suggested": [
                    {"category": tree.paths[pk], "confidence": round(confidence, 4)}
                    for pk, confidence, _ in one.suggested
                ],
                "event": row["report__event"],
                **({"events": list(events)} if has_several else {}),
                "topic": row["report__event__topic"],
                "novelty": row["report__novelty"],
                "duplicate_of": id_of(row["duplicate_of__key"], row["duplicate_of__key_is_number"]),
                **places.get(row["duplicate_of"] or row["pk"], {"cluster": None}),
                "bulletin": row["bulletin__key"],
                **row["metadata"],
            }
