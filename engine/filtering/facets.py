"""A learned profile: a few linear scores, called facets, and their stored form.

A document's score is that of its best facet. The first facet is the dislike, which says how much a
document is like the rejected ones. Where it is positive, it is taken off the guarded facets, which
have not learned from votes themselves.
"""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats, Hashes, Ints
from engine.filtering.backdrop import Backdrop, count_parts, places
from engine.text.tokens import Tokens
from engine.topics.centroids import ENTRY
from engine.vectors.counts import Counts

FORMAT = 1
HEADER = struct.Struct("<HH")  # the format, and the number of facets
HEAD = np.dtype([("size", "<u4"), ("kind", "u1"), ("bias", "<f4")])
# A term is two features: its weight in the document's vector, and under its hash with these bits
# flipped, its mere mention, which a long text does not dilute.
MENTION = np.uint64(0x5555555555555555)
PASSING = 0.85  # what a single mention outside the title is worth


class Kind(IntEnum):
    DISLIKE = 0
    LEARNED = 1
    GUARDED = 2


class Facet(NamedTuple):
    kind: Kind
    hashes: Hashes
    weights: Floats
    bias: float

    def scores(self, documents: Counts) -> Floats:
        order = np.argsort(self.hashes)
        weights = np.append(self.weights[order], 0)[places(documents.hashes, self.hashes[order])]
        return documents.matrix @ weights + self.bias


class Facets(NamedTuple):
    """Those of many profiles, end to end."""

    firsts: Ints  # each profile's first facet, and the end
    bounds: Ints  # each facet's first entry, and the end
    kinds: Ints
    biases: Floats
    hashes: Hashes
    weights: Floats


def dump(facets: Sequence[Facet]) -> bytes:
    heads = np.array([(len(one.hashes), one.kind, one.bias) for one in facets], HEAD)
    entries = np.empty(heads["size"].sum(), ENTRY)
    entries["hash"] = np.concatenate([one.hashes for one in facets])
    entries["weight"] = np.concatenate([one.weights for one in facets])
    return HEADER.pack(FORMAT, len(facets)) + heads.tobytes() + entries.tobytes()


def load(profiles: Sequence[bytes]) -> Facets:
    counts, head_parts, entry_parts = [0], [], []
    for profile in profiles:
        found, count = HEADER.unpack_from(profile)
        if found != FORMAT:
            raise ValueError(f"a profile has format {found}, and this release reads {FORMAT}")
        middle = HEADER.size + count * HEAD.itemsize
        counts.append(count)
        head_parts.append(profile[HEADER.size : middle])
        entry_parts.append(memoryview(profile)[middle:])
    heads = np.frombuffer(b"".join(head_parts), HEAD)
    entries = np.frombuffer(b"".join(entry_parts), ENTRY)
    return Facets(
        np.cumsum(counts),
        np.append(0, heads["size"].cumsum(dtype=np.int64)),
        heads["kind"].copy(),
        heads["bias"].copy(),
        entries["hash"].copy(),
        entries["weight"].copy(),
    )


def features(documents: Sequence[Tokens], backdrop: Backdrop) -> Counts:
    """What facets weigh."""
    counts = count_parts(documents)
    tf = counts.matrix
    amounts = np.where(tf.data > 1, np.float32(1), np.float32(PASSING))
    mentions = csr_array((amounts, tf.indices, tf.indptr), shape=tf.shape)
    matrix = hstack([backdrop.vectors(counts), mentions], format="csr")
    return Counts(matrix, np.concatenate([counts.hashes, counts.hashes ^ MENTION]))
