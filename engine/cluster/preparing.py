"""From points to a grouping: extra features, reduction and scaling as asked, then the method."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats
from engine.cluster.geometry import unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.items import Item
from engine.cluster.settings import Features, Settings

# Dimensions, unless they are given: k clusters span k, and a few more hold what is within them.
FEWEST_DIMENSIONS, MOST_DIMENSIONS, DIMENSIONS_A_CLUSTER = 10, 200, 2
PERIODS = 12  # into which the span of the dates is cut


def run(points: Points, items: Sequence[Item], settings: Settings) -> Grouping:
    """Group the points, with which the items line up."""
    method, features, size = settings.parameters, settings.features, len(items)
    if size < 2:
        return Grouping(np.zeros(size, np.int64))
    points = points._replace(vectors=extended(points.vectors, items, features))
    if points.is_by_meaning:
        points = points._replace(dense=points.vectors.toarray())
    count = min(settings.count or 0, size)
    if not count and method.needs_count:
        from engine.cluster.auto import choose_count

        count = choose_count(points)
    if features.reduction != "none":
        usual = np.clip(DIMENSIONS_A_CLUSTER * count, FEWEST_DIMENSIONS, MOST_DIMENSIONS)
        dimensions = features.dimensions or (int(usual) if count else MOST_DIMENSIONS // 2)
        dense = reduced(points.vectors, features.reduction, dimensions)
        points = points._replace(dense=scaled(dense, features.scaling))
    if not method.is_sequential:
        return method.group(points, count)
    order = np.argsort([item.day for item in items], kind="stable")
    dense_in_order = None if points.dense is None else points.dense[order]
    by_date = Points(points.vectors[order], [points.documents[at] for at in order], dense_in_order)
    return Grouping(method.group(by_date, count).labels[np.argsort(order)])


def extended(vectors: csr_array, items: Sequence[Item], features: Features) -> csr_array:
    """With columns for each extra, as long as its weight where the text's are 1 long."""
    blocks = []
    if features.source_weight:
        sources = _indicators([[item.source] if item.source else [] for item in items])
        blocks.append(sources * features.source_weight)
    if features.date_weight:
        blocks.append(_periods(np.array([item.day for item in items])) * features.date_weight)
    if features.category_weight:
        categories = _indicators([sorted(item.categories) for item in items])
        blocks.append(categories * features.category_weight)
    return unit(hstack([vectors, *blocks], "csr", np.float32)) if blocks else vectors


def _indicators(values: Sequence[Iterable[Hashable]]) -> csr_array:
    columns: dict[Hashable, int] = {}
    rows = [[columns.setdefault(value, len(columns)) for value in own] for own in values]
    indices = np.array([column for row in rows for column in row], np.int32)
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return unit(csr_array((np.ones(len(indices)), indices, indptr), (len(rows), len(columns) + 1)))


def _periods(days: Floats) -> csr_array:
    """A day is shared between the periods round it, so that near days are alike. 0 is no date."""
    dated = days[days != 0] if days.any() else days
    places = (days - dated.min()) / (np.ptp(dated) or 1) * PERIODS
    shares = np.maximum(1 - np.abs(places[:, None] - np.arange(PERIODS + 1)), 0)
    return unit(csr_array(shares * (days != 0)[:, None]))


def reduced(vectors: csr_array, reduction: str, dimensions: int) -> Floats:
    """Unit rows along the leading singular vectors (lsa), or the same seen from the mean (pca)."""
    from sklearn.decomposition import PCA, TruncatedSVD

    if dimensions >= min(vectors.shape):  # there is nothing to drop, which neither solver allows
        from sklearn.utils.extmath import svd_flip

        rows = vectors[:, np.unique(vectors.indices)].toarray()
        centre = rows.mean(axis=0) if reduction == "pca" else 0
        left, strengths, _ = np.linalg.svd(rows - centre, full_matrices=False)
        return unit(svd_flip(left, None)[0] * strengths)
    solver = PCA if reduction == "pca" else TruncatedSVD
    with np.errstate(invalid="ignore", divide="ignore"):  # in the share of variance, not used
        return unit(solver(dimensions, random_state=0).fit_transform(vectors))


def scaled(dense: Floats, scaling: str) -> Floats:
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    match scaling:
        case "min-max":
            return MinMaxScaler().fit_transform(dense)
        case "z-score":
            return StandardScaler().fit_transform(dense)
        case "decimal":  # by the least power of ten that brings every value below 1
            largest = np.abs(dense).max(axis=0)
            return dense / 10 ** (np.floor(np.log10(np.where(largest > 0, largest, 1))) + 1)
    return dense
