"""Learned profiles matched at once, against one sparse product for each, on the same vectors."""

import random
import tracemalloc
from collections import defaultdict

import numpy as np

from engine.filtering.backdrop import Backdrop, positions
from engine.filtering.facets import Kind, features, load
from engine.filtering.learning import Lesson, learn
from engine.filtering.matcher import Matcher
from engine.filtering.settings import NEAR, Settings
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.benchmarks.measuring import Comparison, best_seconds, read_set

PROFILES, BATCH = 10_000, 2000
TARGET, MOST_BYTES = 10, 10**9


def learned(documents, labels, backdrop, count):
    """Each has three examples of a category, and some yeses and noes."""
    draw, members = random.Random(0), defaultdict(list)
    for document, categories in zip(documents, labels, strict=True):
        for category in categories:
            members[category].append(document)
    groups, profiles = [one for one in members.values() if len(one) >= 13], []
    for _ in range(count):
        liked = draw.sample(draw.choice(groups), 3 + draw.randrange(11))
        votes = [(one, True) for one in liked[3:]]
        votes += [(one, False) for one in draw.sample(documents, draw.randrange(6))]
        profiles.append(learn(Lesson(examples=liked[:3], votes=votes), backdrop, Settings()))
    return profiles


def one_after_another(stored, vectors):
    """The number of matches and near misses. These profiles have learned facets alone."""
    order = np.argsort(vectors.hashes)
    hashes, matrix = vectors.hashes[order], vectors.matrix[:, order].tocsc()
    known = np.append(hashes, np.uint64(0))
    found = 0
    for one in stored:
        best = np.float32(-np.inf)
        for facet in np.flatnonzero(one.kinds == Kind.LEARNED):
            at = slice(*one.bounds[facet : facet + 2])
            columns = np.searchsorted(hashes, one.hashes[at])
            is_known = known[columns] == one.hashes[at]
            sums = matrix[:, columns[is_known]] @ one.weights[at][is_known]
            best = np.maximum(best, sums + one.biases[facet])
        found += len(np.flatnonzero(best > -NEAR))
    return found


def measure() -> list[Comparison]:
    rows = read_set("filtering/reuters")
    documents = analyse([Text(row.get("title", ""), row.get("text", "")) for row in rows])
    past, batch = documents[:-BATCH], documents[-BATCH:]
    backdrop = Backdrop.of([past[at - 1] for at in positions(len(past))])
    labels = [row.get("categories", []) for row in rows[:-BATCH]]
    profiles = learned(past, labels, backdrop, PROFILES)

    tracemalloc.start()
    matcher = Matcher(profiles, backdrop)
    found = len(matcher.match(batch).scores)
    peak = tracemalloc.get_traced_memory()[1] + sum(map(len, profiles))
    tracemalloc.stop()

    vectors, stored, counts = features(batch, backdrop), [load([one]) for one in profiles], []
    seconds, peer_seconds = best_seconds(
        lambda: matcher.match_features(vectors),
        lambda: counts.append(one_after_another(stored, vectors)),
    )
    note = f"{PROFILES:,} profiles, {BATCH:,} Reuters stories, peak {peak / 1e6:.0f} MB"
    assert peak < MOST_BYTES, note
    assert abs(counts[0] - found) <= found / 10_000, "more than rounding sets the two apart"
    return [Comparison("Matching profiles", "one by one", seconds, peer_seconds, TARGET, note)]
