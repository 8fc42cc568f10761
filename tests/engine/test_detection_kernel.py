"""The single pass against a plain version with dense centroids."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.topics import centroids
from engine.topics.rules import EVENTS, MEMORY, REACH, TOPICS
from engine.topics.single_pass import BACKGROUND_RANK, LARGEST_SIZE, Items, single_pass


def plain_pass(vectors, sizes, days, settled, rule):
    members = [[item] for item in range(settled)]
    results = [(item, 0, 0, 0) for item in range(settled)]
    for item in range(settled, len(days)):
        if not vectors[item].any():
            results.append((len(members), 0, 0, 0))
            members.append([item])
            continue
        sums = np.array([vectors[group].sum(0) for group in members])
        lengths = np.linalg.norm(sums, axis=1) * np.linalg.norm(vectors[item])
        cosines = sums @ vectors[item] / lengths.clip(1e-9)
        ages = days[item] - np.array(
            [days[g].max() if rule.runs_on else np.average(days[g], 0, sizes[g]) for g in members]
        )
        size = np.array([sizes[group].sum() for group in members]).clip(1, LARGEST_SIZE)
        scores = cosines / np.sqrt(1 + abs(ages) / rule.patience) / size**rule.growth
        scores[abs(ages) >= REACH] = 0
        background = max(np.sort(scores)[-BACKGROUND_RANK], rule.quiet)
        joins = scores.max() > rule.threshold * (background / rule.quiet) ** rule.crowding
        group = scores.argmax() if joins else len(members)
        members += [] if joins else [[]]
        members[group].append(item)
        lag = abs(ages[scores.argmax()]) if scores.max() > rule.quiet else 0
        echo = cosines[(ages > -REACH) & (ages < MEMORY)].max(initial=rule.quiet)
        results.append((group, max(scores.max(), rule.quiet), lag, echo))
    return np.array(results).T


def random_vectors(random, shape, density):
    return (random.random(shape) * (random.random(shape) < density)).astype(np.float32)


@pytest.mark.parametrize("rule", [EVENTS, TOPICS])
def test_the_kernel_equals_a_plain_single_pass(rule):
    random = np.random.default_rng(0)
    vectors = random_vectors(random, (200, 80), 0.05)
    sizes = random.integers(1, 9, 200).astype(float)
    days = random.random(200) * 30 + random.choice([0, 0, 100, 500], 200)
    found = single_pass(Items(csr_array(vectors), sizes, days), 20, rule)
    groups, scores, lags, echoes = plain_pass(vectors, sizes, days, 20, rule)
    assert 30 < groups.max() < 190
    assert found.groups.tolist() == groups.tolist()
    assert found.scores == pytest.approx(scores, abs=1e-5)
    assert found.lags == pytest.approx(lags, abs=1e-5)
    assert found.echoes == pytest.approx(echoes, abs=1e-5)


def test_a_stored_centroid_keeps_its_heaviest_terms():
    vectors = random_vectors(np.random.default_rng(0), (20, 200), np.linspace(0, 1, 20)[:, None])
    hashes = np.arange(200, dtype=np.uint64) + 1000
    matrix, found = centroids.decode(centroids.encode(csr_array(vectors), hashes), hashes)
    lightest = np.sort(vectors)[:, [-centroids.TERMS]]
    assert np.array_equal(found, hashes)
    assert np.array_equal(matrix.toarray(), np.where(vectors >= lightest, vectors, 0))
