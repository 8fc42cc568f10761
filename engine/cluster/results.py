"""Group one list of search results, in a few milliseconds: group averages, then relocation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, hstack
from scipy.spatial.distance import squareform

from engine.arrays import Floats, Ints
from engine.cluster.naming.candidates import opening
from engine.cluster.naming.names import Texts, name_clusters
from engine.cluster.naming.word_lists import EMPTY, VAGUE
from engine.text.tokens import Tokens
from engine.vectors.counts import read
from engine.vectors.phrases import count_phrases

OPENING = 600  # characters of a result's terms
TITLE, PAIRS = 2, 0.7  # weights, beside that of a word in the text
# These three were chosen on web snippets and on searches in nine news sets: see docs/grouping.md.
ALIKE = 0.028  # the mean cosine at which two groups join
WELCOME = 0.017  # and at which one result joins a group
USUAL = 0.8  # neither is less than this share of the mean cosine, lest alike results form one lump
PASSES = 6
KEY_WORDS = 2  # enough to make a name from

_UNTELLING = " ".join(sorted(EMPTY | VAGUE))


class Group(NamedTuple):
    name: str
    positions: list[int]


def group_results(
    documents: Sequence[Tokens], query: Tokens, texts: Texts | None = None, most: int | None = None
) -> list[Group]:
    """The largest first, each in rank order. A result that resembles no other is in none."""
    if len(documents) < 2:
        return []
    documents = [
        Tokens(language, words, opening(terms, OPENING)) for language, words, terms in documents
    ]
    cosines = _cosines(documents, query)
    pairs = squareform(cosines, checks=False).clip(0, 1)
    usual = USUAL * float(pairs.mean())
    labels = fcluster(linkage(1 - pairs, "average"), 1 - max(ALIKE, usual), "distance") - 1
    _relocate(cosines, labels, max(WELCOME, usual))

    members: dict[int, list[int]] = {}
    for position, label in enumerate(labels.tolist()):
        members.setdefault(label, []).append(position)
    groups = sorted((group for group in members.values() if group[1:]), key=len, reverse=True)[
        :most
    ]
    leaves = np.full(len(documents), -1)
    for leaf, group in enumerate(groups):
        leaves[group] = leaf
    closeness = (cosines * (labels[:, None] == labels)).sum(axis=1)
    parents, known = np.full(len(groups), -1), frozenset(query.terms.split())
    names = name_clusters(
        documents, leaves, parents, closeness, texts, known=known, terms=KEY_WORDS
    )
    return [Group(name.text, group) for name, group in zip(names, groups, strict=True)]


def _cosines(documents: Sequence[Tokens], query: Tokens) -> Floats:
    """Between results, by words and pairs of words other than the query's. The diagonal is 0."""
    stream = read([*(one.terms for one in documents), f"{query.terms} ~ {_UNTELLING}"])
    words = count_phrases(stream, TITLE, 1, 1).matrix
    counts = hstack([words, count_phrases(stream, TITLE, 2, 2).matrix], format="csr")
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    # Only the root of idf: in a list of results, a frequent word marks the main meaning.
    weights = np.sqrt(np.log((len(documents) + 1) / holders))
    weights[words.shape[1] :] *= PAIRS * (holders[words.shape[1] :] > 1)
    weights[counts.indices[counts.indptr[-2] :]] = 0
    counts.data = (np.log1p(counts.data) * weights.take(counts.indices)).astype(np.float32)
    vectors = csr_array(counts[:-1])
    vectors.eliminate_zeros()
    products = (vectors @ vectors.T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(1e-6)
    np.fill_diagonal(products, 0)
    return products / np.outer(lengths, lengths)


@njit(cache=True, nogil=True)
def _relocate(cosines: Floats, labels: Ints, alike: float) -> None:
    """Move each result to the group in which its cosines exceed `alike` by most in all."""
    for _ in range(PASSES):
        for one in range(len(labels)):
            gains = np.zeros(len(labels))
            for other in range(len(labels)):
                if other != one:
                    gains[labels[other]] += cosines[one, other] - alike
            best = gains.argmax()
            if gains[best] > max(gains[labels[one]], 0):
                labels[one] = best
