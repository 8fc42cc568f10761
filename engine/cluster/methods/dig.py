"""Phrase similarity from the Document Index Graph, blended with cosine. Hammouda and Kamel 2004.

Two documents' matching phrases are the paths that they share in the graph. One of l words holds
l − n + 1 paths of n words, so sums over paths of each length give sums over whole matches.
"""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.cluster.geometry import features, pairwise
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import Dig
from engine.cluster.methods.agglomerative import hierarchy, joined
from engine.cluster.methods.repeats import LONGEST, Words, levels
from engine.cluster.space import TITLE_WEIGHT
from engine.vectors.selection import presence

GAMMA = 1.2  # a match of l words counts l**GAMMA, so that one long match outweighs its pieces


def group(points: Points, count: int, method: Dig) -> Grouping:
    similarity = pairwise(features(points), "cosine")
    similarity *= 1 - method.blend
    similarity += method.blend * phrase_similarity(Words.of(points.documents))
    return hierarchy(similarity, "average", joined(similarity, "average", count, method.threshold))


def phrase_similarity(words: Words) -> Floats:
    """√Σ (g(l)·(f₁w₁ + f₂w₂))² over the matches, divided by both documents' weighted lengths."""
    weights = np.where(words.in_title, TITLE_WEIGHT, 1).astype(np.float32)
    squares = np.arange(LONGEST + 1) ** (2 * GAMMA)
    squares[1] = 0  # a word is no phrase
    steps = np.diff(squares, 2)  # what a path of 2, 3, … words adds, so that a match gets g(l)²
    half = np.zeros((words.size, words.size), np.float32)
    for level in levels(words):
        if level.length > 1:
            counts = level.counts(words, weights)
            products: csr_array = (counts * counts) @ presence(counts).T + counts @ counts.T
            half += (products * np.float32(steps[level.length - 2])).toarray()
    lengths = np.bincount(words.documents, weights, words.size).astype(np.float32)
    return np.minimum(np.sqrt(half + half.T) / np.maximum(lengths[:, None] + lengths, 1), 1)
