"""Documents with the links to their neighbours, and the steps that the default method takes."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Ints
from engine.cluster.auto.communities import communities, modularity
from engine.cluster.auto.merging import Groups, Measure, merge
from engine.cluster.auto.neighbours import firsts, neighbours
from engine.cluster.geometry import TINY, directions, nearest
from engine.cluster.grouping import OUTSIDE, Points
from engine.cluster.kmeans import relocate
from engine.cluster.rows import likeness_to_others
from engine.cluster.space import members, unit
from engine.crew import Crew

# Chosen on the sets that docs/clusters-method.md lists.
NEIGHBOURS = 20
DAMPING = 0.3  # of the mean strength, added to each document's, so that faint links stay faint
LINK_WEIGHT = 0.7  # of a document's neighbours as features, where its words have 1
ROUGH, FINE = 2, 8  # passes of relocation, which starts near its end


def _reach(size: int) -> int:
    """How many neighbours count. Among few documents a theme has few, so fewer do."""
    return int(np.clip(round(np.sqrt(size / 2)), 2, NEIGHBOURS))


@dataclass(frozen=True)
class Web:
    vectors: csr_array
    found: csr_array  # each document's cosines with its neighbours, highest first

    @classmethod
    def of(cls, points: Points) -> "Web":
        return cls(csr_array(directions(points)), neighbours(points, NEIGHBOURS))

    def __len__(self) -> int:
        return int(self.vectors.shape[0])

    def only(self, rows: Ints) -> "Web":
        return Web(self.vectors[rows], self.found[rows][:, rows])

    @cached_property
    def graph(self) -> csr_array:
        """Symmetric. Each document has about one vote to share, however long or typical it is."""
        votes = firsts(self.found, _reach(len(self)))
        strengths = votes.sum(axis=1)
        votes.data /= (strengths + DAMPING * strengths.mean() + TINY).repeat(np.diff(votes.indptr))
        return votes + votes.T

    @cached_property
    def features(self) -> csr_array:
        """Words and neighbours side by side, so that a short text borrows from those like it."""
        both = hstack([self.vectors, LINK_WEIGHT * unit(self.graph)], format="csr")
        return unit(both)

    def communities(self, resolution: float = 1, starts: int = 1) -> Ints:
        found = Crew().map(partial(communities, self.graph, resolution), range(starts))
        return max(found, key=self.modularity)

    def modularity(self, labels: Ints) -> float:
        return modularity(self.graph, labels)

    def settled(self, labels: Ints, most: int, smallest: int = 1) -> Ints:
        """After relocation among the `most` largest groups. The largest stays in any case."""
        sizes = np.bincount(labels)
        kept = np.argsort(-sizes, kind="stable")[: np.clip(np.sum(sizes >= smallest), 1, most)]
        numbers = np.full(len(sizes), OUTSIDE)
        numbers[kept] = np.arange(len(kept))
        return relocate(self.features, numbers[labels], ROUGH)

    def merged(
        self, labels: Ints, measure: Measure, count: int = 1, least: float = -np.inf
    ) -> Ints:
        merges = merge(Groups(self.vectors, self.graph, labels), measure, count, least)
        return relocate(self.features, merges[labels], FINE)

    def polished(self, labels: Ints) -> Ints:
        """Each document with its nearest centre. Relocation leans toward the small clusters."""
        centres = unit(members(labels, labels.max() + 1) @ self.features)
        cosines = self.features @ centres.T.toarray()
        cosines[np.arange(len(self)), labels] = likeness_to_others(self.features, labels)
        return nearest(cosines)
