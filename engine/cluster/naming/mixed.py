"""Names for clusters whose documents are in several languages: each name is in one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.cluster.grouping import OUTSIDE
from engine.cluster.naming.names import Name, Texts, name_clusters
from engine.cluster.space import members
from engine.cluster.tree import lineage
from engine.text.tokens import Tokens

FAIR = 0.5  # of a cluster's documents in its commonest language, which another needs to name it


def name_mixed_clusters(
    documents: Sequence[Tokens],
    leaves: Ints,
    parents: Ints,
    closeness: Floats,
    texts: Texts | None = None,
) -> list[Name]:
    """Each in the collection's commonest language of those that are well represented in it."""
    if not len(parents):
        return []
    spoken = np.array([one.language for one in documents])
    languages = np.array([one for one, _ in Counter(sorted(spoken.tolist())).most_common()])
    counts = lineage(parents) @ members(leaves, len(parents)) @ (spoken[:, None] == languages)
    chosen = languages[(counts >= FAIR * counts.max(axis=1, keepdims=True)).argmax(axis=1)]
    names = {
        language: name_clusters(
            documents, np.where(spoken == language, leaves, OUTSIDE), parents, closeness, texts
        )
        for language in set(chosen)
    }
    return [names[language][cluster] for cluster, language in enumerate(chosen)]
