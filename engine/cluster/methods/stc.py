"""Suffix tree clustering: documents that share phrases belong together. Zamir and Etzioni 1998."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from engine.cluster.geometry import array, sums, unit
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import Stc
from engine.cluster.methods.bisecting import exactly
from engine.cluster.methods.repeats import LONGEST, Words, levels
from engine.vectors.selection import best, presence

COMMON = 0.4  # a word in more than this share of the documents adds nothing to a phrase's length
ONE_WORD = 0.5  # what a single word scores for each document, where n words score n


def group(points: Points, count: int, method: Stc) -> Grouping:
    rows, bases = points.vectors, base_clusters(Words.of(points.documents), method.phrases)
    labels = np.zeros(rows.shape[0], np.int64)
    if bases.shape[0]:
        held = merged(bases, method.overlap)
        # They overlap. A document stays in the nearest that holds it, or else joins the nearest.
        cosines = array(rows @ unit(held @ rows).T)
        labels = (cosines + held.T.toarray()).argmax(axis=1)
    return Grouping(exactly(rows, labels, count))


def base_clusters(words: Words, most: int) -> csr_array:
    """(phrases, documents), for the nodes whose documents times length is highest."""
    ones = np.ones(len(words.terms), np.float32)
    found, scores = [csr_array((0, words.size), dtype=np.float32)], [np.empty(0)]
    is_telling = np.zeros(len(ones) + 1, int)
    for level in levels(words):
        holders = presence(level.counts(words, ones).T.tocsr())
        sizes, lengths = np.diff(holders.indptr), np.zeros(len(level.branches))
        if level.length == 1:
            is_telling[level.starts + 1] = sizes[level.phrases] <= max(COMMON * words.size, 2)
        so_far = is_telling.cumsum()
        lengths[level.phrases] = so_far[level.starts + level.length] - so_far[level.starts]
        is_node = level.branches | (level.length == LONGEST)
        kept = np.flatnonzero(is_node & (sizes > 1) & (lengths > 0))
        found.append(holders[kept])
        scores.append((sizes * np.where(lengths == 1, ONE_WORD, lengths))[kept])
    return vstack(found, "csr")[best(np.concatenate(scores), most)]


def merged(bases: csr_array, overlap: float) -> csr_array:
    """(clusters, documents). Two bases merge if each has more than `overlap` of the other."""
    shared, sizes = (bases @ bases.T).toarray(), bases.sum(axis=1)
    links = csr_array(shared > overlap * np.maximum.outer(sizes, sizes))
    return presence(sums(bases, connected_components(links, directed=False)[1]))
