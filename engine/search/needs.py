"""Queries grouped by the documents that they led to. Wen, Nie and Zhang 2001. Cheap to import."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Clicks = Mapping[int, int]  # a row of the matrix: how often each document was opened

ALIKE = 0.25  # the cosine of two queries that have one of their four documents in common


class Need(NamedTuple):
    queries: list[int]  # rows, in their order
    documents: list[int]  # the most opened first


def _unit(clicks: Clicks) -> dict[int, float]:
    """Damped, so that one keen reader or one popular document does not decide."""
    weights = {document: 1 + math.log(times) for document, times in clicks.items()}
    length = math.hypot(*weights.values())
    return {document: weight / length for document, weight in weights.items()}


def nearest(clicks: Clicks, rows: Sequence[Clicks]) -> list[int]:
    """The rows that are like the clicks, the likest first."""
    own = _unit(clicks)
    cosines = [sum(own.get(pk, 0) * weight for pk, weight in _unit(row).items()) for row in rows]
    alike = (row for row, cosine in enumerate(cosines) if cosine >= ALIKE)
    return sorted(alike, key=lambda row: -cosines[row])


def _labels(rows: Sequence[Clicks]) -> list[int]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse import csr_array
    from scipy.spatial.distance import squareform

    columns: dict[int, int] = {}
    cells = [
        (weight, at, columns.setdefault(document, len(columns)))
        for at, row in enumerate(rows)
        for document, weight in _unit(row).items()
    ]
    weights, *places = zip(*cells, strict=True)
    matrix = csr_array((weights, places), shape=(len(rows), len(columns)))
    distances = squareform(1 - (matrix @ matrix.T).toarray(), checks=False).clip(0)
    return fcluster(linkage(distances, "average"), 1 - ALIKE, "distance").tolist()


def needs(rows: Sequence[Clicks]) -> list[Need]:
    """Group-average clusters of rows, none of them empty, in the order of their first rows."""
    members = defaultdict(list)
    for row, label in enumerate(_labels(rows) if len(rows) > 1 else range(len(rows))):
        members[label].append(row)
    found = []
    for queries in members.values():
        weights = defaultdict[int, float](float)
        for row in queries:
            for document, weight in _unit(rows[row]).items():
                weights[document] += weight
        found.append(Need(queries, sorted(weights, key=lambda pk: (-weights[pk], pk))))
    return found
