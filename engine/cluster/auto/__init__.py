"""The default method: communities of neighbours, merged and then refined by k-means.

docs/clusters-method.md describes it, and lists the sets that the constants were chosen on.
"""

import numpy as np

from engine.arrays import Ints
from engine.cluster.auto.communities import leak
from engine.cluster.auto.merging import Groups
from engine.cluster.auto.web import Web
from engine.cluster.geometry import TINY
from engine.cluster.grouping import OUTSIDE, Grouping, Points
from engine.cluster.rows import likeness_to_others
from engine.crew import Crew

STARTS = 3
MOST_THEMES = 200  # that are found unasked, and that are kept beyond a given count for merging
USUAL_LEAK, FINEST = 0.15, 4  # where fewer links cross, the resolution rises in step, up to this
SPARE = 1.3  # times a given count of communities are found, if the usual ones are too few
FEW = 250  # among so few documents, modularity is fine enough as it is
KIN = 0.1  # the kinship at which two communities are one theme
SMALLEST_SHARE = 0.0005  # of the documents, in a theme
LANGUAGE, LANGUAGE_SHARE = 10, 0.05  # a rarer language goes along with the commonest
# An outlier's cosine with the rest of its cluster is below this share of the median, within bounds.
FAINT, FAINT_BOUNDS = 0.2, (0.002, 0.035)

LEVELS, MOST_CHILDREN, SMALLEST_CHILD = 3, 12, 5
READABLE, READABLE_SHARE = 40, 0.02  # a cluster within either bound is not split
# A random graph of mean degree d has a modularity near 1 / √d. Reichardt and Bornholdt 2006.
ABOVE_CHANCE = 1.3


def choose_count(points: Points) -> int:
    return int(_themes_by_language(Web.of(points), points).max()) + 1


def discover(points: Points, count: int | None) -> Grouping:
    web = Web.of(points)
    labels = _exactly(web, min(count, len(web))) if count else _themes_by_language(web, points)
    likeness = likeness_to_others(web.vectors, labels)
    is_out = likeness < np.clip(FAINT * np.median(likeness), *FAINT_BOUNDS)
    if count:  # no cluster may go
        is_out &= np.isin(labels, labels[~is_out])
    return _divided(web, np.where(is_out, OUTSIDE, labels))


def _themes_by_language(web: Web, points: Points) -> Ints:
    """Beside other languages all the themes of one look alike, so each is taken by itself."""
    if points.is_by_meaning:
        return _themes(web)
    _, languages, sizes = np.unique(
        [one.language for one in points.documents], return_inverse=True, return_counts=True
    )
    languages[sizes[languages] < max(LANGUAGE, LANGUAGE_SHARE * len(web))] = sizes.argmax()
    labels = np.full(len(web), OUTSIDE)
    for language in np.unique(languages):
        rows = np.flatnonzero(languages == language)
        labels[rows] = labels.max() + 1 + _themes(web.only(rows))
    return labels


def _themes(web: Web) -> Ints:
    labels = web.communities(starts=STARTS)
    # Modularity joins small groups on a few stray links. Where groups stand clearly apart, a
    # higher resolution parts them again without cutting through the large ones.
    resolution = min(USUAL_LEAK / (leak(web.graph, labels) + TINY), FINEST, np.sqrt(len(web) / FEW))
    if resolution > 1:
        labels = web.communities(resolution)
    labels = web.settled(labels, MOST_THEMES, max(2, round(SMALLEST_SHARE * len(web))))
    return web.merged(labels, Groups.kinship, least=KIN)


def _exactly(web: Web, count: int) -> Ints:
    """Themes may be of even or of very uneven sizes, so both ways to merge are tried."""
    resolution, labels = 1.0, web.communities(starts=STARTS)
    if labels.max() + 1 < count:
        while labels.max() + 1 < min(SPARE * count, len(web)):
            resolution *= 2
            labels = web.communities(resolution)
    labels = web.settled(labels, count + MOST_THEMES)
    measures = (Groups.cohesion, Groups.correlation)
    candidates = Crew().map(lambda measure: web.merged(labels, measure, count), measures)
    return web.polished(max(candidates, key=web.modularity))


def _parts(web: Web) -> Ints:
    """A cluster's subthemes, or all zeros if chance explains them as well."""
    labels = web.communities()
    if web.modularity(labels) * np.sqrt(web.graph.nnz / len(web)) < ABOVE_CHANCE:
        return np.zeros_like(labels)
    labels = web.settled(labels, MOST_THEMES, SMALLEST_CHILD)
    return (
        web.merged(labels, Groups.cohesion, MOST_CHILDREN)
        if labels.max() >= MOST_CHILDREN
        else labels
    )


def _divided(web: Web, labels: Ints) -> Grouping:
    parents = [OUTSIDE] * (labels.max() + 1)
    readable, done = max(READABLE, READABLE_SHARE * len(web)), 0
    for _ in range(LEVELS - 1):
        level = (np.flatnonzero(labels == one) for one in range(done, len(parents)))
        large, done = [rows for rows in level if len(rows) > readable], len(parents)
        for rows, parts in zip(
            large, Crew().map(lambda rows: _parts(web.only(rows)), large), strict=True
        ):
            if parts.any():
                parent, labels[rows] = labels[rows[0]], len(parents) + parts
                parents += [parent] * (parts.max() + 1)
    return Grouping(labels, np.array(parents, int))
