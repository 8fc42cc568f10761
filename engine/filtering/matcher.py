"""Score a batch of documents for every profile at once, through an inverted index of the batch."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from engine.arrays import Bools, Floats, Ints
from engine.crew import Crew
from engine.filtering import facets
from engine.filtering.backdrop import Backdrop, places
from engine.filtering.facets import Kind
from engine.filtering.settings import NEAR
from engine.numbering import number
from engine.text.tokens import Tokens
from engine.vectors.counts import Counts

AT_ONCE = 2048  # documents, so that a facet's sums stay in the processor's nearest cache
SHARE = 1000  # profiles for a thread at a time
DENSE = 1 / 8  # a feature of more documents than this is quicker to add as a whole row

_GUARDED = int(Kind.GUARDED)


class Found(NamedTuple):
    profiles: Ints
    documents: Ints
    scores: Floats  # about the log odds above the threshold: 0 or more is delivered
    is_unwanted: Bools  # of a pair that was asked for: clearly like what the reader rejected


class _Profiles(NamedTuple):
    firsts: Ints
    bounds: Ints
    kinds: Ints
    biases: Floats
    features: Ints
    weights: Floats


class _Index(NamedTuple):
    """Feature f has row `rows[f]` of `dense`, or else entries `starts[f]` to `ends[f]`."""

    rows: Ints
    dense: Floats
    starts: Ints
    ends: Ints
    documents: Ints
    values: Floats


class Matcher:
    def __init__(self, profiles: Sequence[bytes], backdrop: Backdrop) -> None:
        stored = facets.load(profiles)
        numbers, firsts = number(stored.hashes)
        self._order = np.argsort(stored.hashes[firsts])
        self._hashes = stored.hashes[firsts][self._order]
        self._profiles = _Profiles(*stored[:4], numbers.view(np.uint32), stored.weights)
        self._backdrop = backdrop

    def match(self, documents: Sequence[Tokens], also: Sequence[tuple[int, int]] = ()) -> Found:
        """The matches and near misses, and these (profile, document) pairs whatever their score."""
        return self.match_features(facets.features(documents, self._backdrop), also)

    def match_features(self, features: Counts, also: Sequence[tuple[int, int]] = ()) -> Found:
        count, total = len(self._profiles.firsts) - 1, features.matrix.shape[0]
        pairs = np.unique(np.array(also, np.int64).reshape(-1, 2), axis=0)
        if ((pairs < 0) | (pairs >= (count, total))).any():
            raise IndexError("a pair names a profile or a document that was not given")
        parts: list[Found] = []
        for start in range(0, total, AT_ONCE):
            owners, asked = pairs[pairs[:, 1] // AT_ONCE == start // AT_ONCE].T
            bounds = np.searchsorted(owners, np.arange(count + 1))
            work = partial(self._match, self._index(features, start), bounds, asked, start)
            shares = [range(at, min(at + SHARE, count)) for at in range(0, count, SHARE)]
            parts += Crew().map(work, shares)
        return Found._make(map(np.concatenate, zip(_room(0), *parts, strict=True)))

    def _match(self, index: _Index, bounds: Ints, asked: Ints, start: int, share: range) -> Found:
        room = _room(len(share) * index.dense.shape[1])
        size = _score(
            self._profiles, index, bounds[: share.stop + 1], asked - start, share.start, room
        )
        room.documents[:size] += start
        return Found._make(column[:size].copy() for column in room)

    def _index(self, features: Counts, start: int) -> _Index:
        columns = features.matrix[start : start + AT_ONCE].tocsc()
        at = places(features.hashes, self._hashes)
        used = np.flatnonzero(at < len(self._hashes))
        numbers = self._order[at[used]]
        rows = np.full(len(self._hashes), -1, np.int32)
        starts, ends = np.zeros((2, len(self._hashes)), np.uint32)
        starts[numbers], ends[numbers] = columns.indptr[used], columns.indptr[used + 1]
        is_dense = (ends - starts)[numbers] > max(DENSE * columns.shape[0], 4)
        rows[numbers[is_dense]] = np.arange(is_dense.sum())
        ends[numbers[is_dense]] = 0  # no entries besides
        dense = columns[:, used[is_dense]].T.toarray(order="C")
        return _Index(rows, dense, starts, ends, columns.indices.astype(np.uint16), columns.data)


def _room(size: int) -> Found:
    return Found._make(np.empty(size, kind) for kind in (np.int32, np.int32, np.float32, np.bool_))


@njit(fastmath=True)
def _add_up(profiles: _Profiles, facet: int, index: _Index, sums: Floats) -> None:
    rows, dense, starts, ends, documents, values = index
    start, end, bias = profiles.bounds[facet], profiles.bounds[facet + 1], profiles.biases[facet]
    for document in range(len(sums)):
        sums[document] = bias
    # Dense rows are added four at a time, so that the sums are read and written less often.
    whole, factors = np.zeros(end - start + 4, np.uint32), np.zeros(end - start + 4, np.float32)
    count = 0
    for entry in range(start, end):
        feature, weight = profiles.features[entry], profiles.weights[entry]
        if rows[feature] >= 0:
            whole[count], factors[count] = rows[feature], weight
            count += 1
        for at in range(np.uint64(starts[feature]), np.uint64(ends[feature])):
            sums[documents[at]] += weight * values[at]
    for at in range(0, count, 4):
        a, b, c, d = whole[at], whole[at + 1], whole[at + 2], whole[at + 3]
        p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for to in range(len(sums)):
            sums[to] += p * dense[a, to] + q * dense[b, to] + r * dense[c, to] + s * dense[d, to]


@njit(cache=True, nogil=True, fastmath=True)
def _score(
    profiles: _Profiles, index: _Index, bounds: Ints, asked: Ints, first: int, found: Found
) -> int:
    """For the profiles from `first` on. Returns the number of pairs."""
    width, size, zero, least = index.dense.shape[1], 0, np.float32(0), np.float32(-NEAR)
    sums, best = np.empty(width, np.float32), np.empty(width, np.float32)
    dislike, is_asked = np.zeros(width, np.float32), np.zeros(width, np.bool_)
    owners, documents, scores, is_unwanted = found
    for profile in range(first, len(bounds) - 1):
        start, end = profiles.firsts[profile], profiles.firsts[profile + 1]
        if bounds[profile] < bounds[profile + 1] or _GUARDED in profiles.kinds[start:end]:
            _add_up(profiles, start, index, dislike)
        for facet in range(start + 1, end):
            _add_up(profiles, facet, index, sums)
            guard, is_first = np.float32(profiles.kinds[facet] == _GUARDED), facet == start + 1
            for document in range(width):
                score = sums[document] - guard * max(dislike[document], zero)
                best[document] = score if is_first else max(best[document], score)
        for at in range(bounds[profile], bounds[profile + 1]):
            is_asked[asked[at]] = True
        before = size
        for document in range(width):  # without a branch, which could not be predicted
            documents[np.uint64(size)] = document
            size += (best[document] > least) | is_asked[document]
        for pair in range(np.uint64(before), np.uint64(size)):
            one = np.uint64(documents[pair])
            owners[pair], scores[pair] = profile, best[one]
            is_unwanted[pair] = is_asked[one] & (dislike[one] > 0) & (best[one] < 0)
            is_asked[one] = False
    return size
