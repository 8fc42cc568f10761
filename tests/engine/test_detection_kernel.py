"""The passes over vectors, against plain versions with dense centroids."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.topics import centroids
from engine.topics.items import Items
from engine.topics.merging import merge
from engine.topics.rules import BACKGROUND_RANK, FITTED, LONE_TERM, MEMORY, QUIET, REACH
from engine.topics.single_pass import single_pass
from engine.topics.textbook import textbook_pass


def freshened(vector, sums, ages, patience):
    remembered = sums * ((ages > -REACH) & (ages < MEMORY))[:, None]
    total, near = remembered.sum(0), 1 / (1 + abs(ages) / patience) @ remembered
    seen = vector * (total > 0)
    fresh = seen * np.sqrt((near + QUIET) / (total + QUIET))
    return fresh * np.linalg.norm(seen) / max(np.linalg.norm(fresh), 1e-9)


def plain_pass(vectors, sizes, days, settled, rule, runs_on):
    """Each item's group, nearest and score, and the echo, lag and size of either rival."""
    members = [[item] for item in range(settled)]
    results = [(item, -1, *[0] * 7) for item in range(settled)]
    for item in range(settled, len(days)):
        sums = np.array([vectors[group].sum(0) for group in members])
        lengths = (np.linalg.norm(sums, axis=1) * np.linalg.norm(vectors[item])).clip(1e-9)
        cosines = sums @ vectors[item] / lengths
        ages = days[item] - np.array(
            [days[g].max() if runs_on else np.average(days[g], 0, sizes[g]) for g in members]
        )
        size = np.array([sizes[group].sum() for group in members])
        scores = cosines / np.sqrt(1 + abs(ages) / rule.patience) * (abs(ages) < REACH)
        scores /= size.clip(1, rule.largest) ** rule.growth
        best, background = scores.argmax(), max(np.sort(scores)[-BACKGROUND_RANK], QUIET)
        joins = scores[best] > rule.threshold * (background / QUIET) ** rule.crowding
        joins &= cosines[best] >= LONE_TERM or np.count_nonzero(sums[best] * vectors[item]) > 1
        group = best if joins else len(members)
        members += [] if joins else [[]]
        members[group].append(item)

        cosines *= (ages > -REACH) & (ages < MEMORY)
        others = cosines * (np.arange(len(ages)) != group)
        nearest = others.argmax() if others.max() > QUIET else -1
        echoes = sums @ freshened(vectors[item], sums, ages, rule.patience) / lengths
        facts = np.array([echoes, abs(ages), size]) * (not runs_on)
        rivals = [facts[:, by.argmax()] * (by.max() > QUIET) for by in (scores, cosines)]
        results.append((group, nearest, scores[best] * joins, *np.transpose(rivals).ravel()))
    return np.array(results)


def random_vectors(random, shape, density):
    return (random.random(shape) * (random.random(shape) < density)).astype(np.float32)


@pytest.mark.parametrize(
    ("rule", "runs_on"), [(FITTED.join_event, False), (FITTED.join_topic, True)]
)
def test_the_kernel_equals_a_plain_single_pass(rule, runs_on):
    random = np.random.default_rng(0)
    vectors = random_vectors(random, (200, 80), 0.05)
    sizes = random.integers(1, 9, 200).astype(float)
    days = random.random(200) * 30 + random.choice([0, 0, 100, 500], 200)
    found = single_pass(Items(csr_array(vectors), sizes, days, runs_on), 20, rule)
    assert 30 < found.groups.max() < 190
    expected = plain_pass(vectors, sizes, days, 20, rule, runs_on)
    assert np.column_stack(found) == pytest.approx(expected, abs=1e-5)


def test_a_stored_centroid_keeps_its_heaviest_terms():
    vectors = random_vectors(np.random.default_rng(0), (20, 200), np.linspace(0, 1, 20)[:, None])
    hashes = np.arange(200, dtype=np.uint64) + 1000
    matrix, found = centroids.decode(centroids.encode(csr_array(vectors), hashes), hashes)
    lightest = np.sort(vectors)[:, [-centroids.TERMS]]
    assert np.array_equal(found, hashes)
    assert np.array_equal(matrix.toarray(), np.where(vectors >= lightest, vectors, 0))


@pytest.mark.parametrize("joins_all", [False, True])
def test_the_textbook_pass_equals_a_plain_one(joins_all):
    vectors = random_vectors(np.random.default_rng(0), (100, 40), 0.2)
    sums, expected = list(vectors[:5].copy()), []
    for item, vector in enumerate(vectors[5:], 5):
        cosines = sums @ vector / np.linalg.norm(sums, axis=1) / np.linalg.norm(vector)
        above = [at for at in np.argsort(-cosines) if cosines[at] > 0.45]
        sums += [] if above else [0 * vector]
        for group in above[: None if joins_all else 1] or [len(sums) - 1]:
            sums[group] += vector
            expected.append((item, group))
    found = textbook_pass(Items(csr_array(vectors), *np.ones((2, 100))), 5, 0.45, joins_all)
    assert sorted([*enumerate(found.groups[5:], 5), *found.further]) == sorted(expected)
    assert bool(found.further) == joins_all


@pytest.mark.parametrize(
    ("fixed", "camps", "survivors"),
    [
        ([0, 0, 0, 0], [0, 0, 0, 0], [1, 1, 1, 3]),
        ([1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 3]),
        ([1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 2, 3]),
        ([0, 0, 0, 0], [7, 0, 8, 0], [0, 0, 2, 3]),
        ([0, 0, 0, 0], [7, 7, 7, 0], [1, 1, 1, 3]),
    ],
)
def test_alike_groups_merge_as_far_as_editors_allow(fixed, camps, survivors):
    vectors = np.array([[2, 0, 0], [5, 1, 0], [2, 2, 0], [0, 0, 3]], np.float32)
    items = Items(csr_array(vectors), np.array([2.0, 5, 3, 3]), np.zeros(4))
    found = merge(items, np.ones(4, bool), 4, FITTED.merge_events, np.bool(fixed), np.array(camps))
    assert found.tolist() == survivors
