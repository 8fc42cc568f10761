import numpy as np
import pytest

from engine.evaluate.det import cost, det_svg, minimum_cost
from engine.evaluate.tracking import Task
from engine.filtering.background import Background
from engine.filtering.tracker import STEP, Tracker, track
from engine.text.tokens import Tokens
from tests.benchmarks import tracking as benchmark


def words(*spans):
    text = "\n" + " ".join(f"w{at}" for span in spans for at in range(*span))
    return Tokens("en", text, text)


def stream(documents):
    """The documents, each a step of unrelated ones after the last, and their places."""
    every = [words((1000 + 20 * at, 1020 + 20 * at)) for at in range(STEP * len(documents))]
    every[::STEP] = documents
    background = Background()
    return background.learn(every, [0] * len(every)), background, slice(None, None, STEP)


def test_the_cost_is_tdts_and_its_minimum_is_over_every_threshold():
    assert cost([1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0]) == pytest.approx(0.5 + 4.9 / 4)
    random = np.random.default_rng(0)
    is_target = random.random(500) < 0.2
    scores = (random.normal(size=500) + 2 * is_target).round(1)
    best = min(cost(is_target, scores >= threshold) for threshold in scores)
    assert minimum_cost(is_target, scores) == pytest.approx(best)
    assert f"a &amp; b: lowest cost {best:.3f}" in det_svg({"a & b": (is_target, scores)})


def test_a_tracker_moves_with_its_story():
    vectors, background, places = stream([words((0, 20)), words((10, 30)), words((20, 40))])
    tracker = Tracker.of(vectors[:1])
    adapting = track([tracker], vectors, background).scores[0]
    fixed = track([tracker], vectors, background, np.zeros(len(vectors), bool)).scores[0]
    assert (adapting[places] > 0).tolist() == [True, True, True] and (adapting > 0).sum() == 3
    assert (fixed[places] > 0).tolist() == [True, True, False]


def test_a_chain_of_similar_documents_does_not_lead_it_away():
    chain = [words((at, at + 20)) for at in range(0, 80, 4)]
    vectors, background, places = stream([*chain, words((0, 10), (500, 510))])
    scores = track([Tracker.of(vectors[:1])], vectors, background).scores[0, places]
    assert scores[1] > 0 and scores[-1] > 0 and (scores[10:-1] < 0).all()


def test_together_equals_alone_and_resumed_equals_unbroken():
    spans = [(0, 20), (100, 120), (8, 28), (108, 128), (16, 36), (112, 132)]
    vectors, background, _ = stream([words(span) for span in spans])
    trackers = [Tracker.of(vectors[:1]), Tracker.of(vectors[[STEP]], None, vectors[[5 * STEP]])]
    whole = track(trackers, vectors, background)
    assert whole.scores[1, 5 * STEP] < 0 < whole.scores[0, 4 * STEP]
    for tracker, expected in zip(trackers, whole.scores, strict=True):
        first = track([tracker], vectors[: 3 * STEP], background)
        stored = Tracker.load(first.trackers[0].dump())
        rest = track([stored], vectors[3 * STEP :], Background.load(background.dump()))
        assert np.append(first.scores, rest.scores) == pytest.approx(expected, abs=1e-3)


def test_nothing_and_wordless_documents_match_nothing():
    background = Background()
    vectors = background.learn([words(), words((0, 5))], [0, -700_000])
    assert (
        track([Tracker.of(vectors[:0]), Tracker.of(vectors[:1])], vectors, background).scores < 0
    ).all()
    assert track([], vectors, background).scores.shape == (0, 2)
    nothing = background.vectors([], [])
    assert track([Tracker.of(vectors)], nothing, background).scores.shape == (1, 0)


def test_trials_are_the_documents_after_a_storys_examples():
    task = Task.of([words()] * 6, [0] * 6, ["a", "b", "a", None, "a", None], 2, 100)
    assert task.examples.tolist() == [[0, 2]]
    assert task.is_target.tolist() == [False, True, False]


def test_tracking_costs_at_most_half_of_a_cosine_query_on_the_event_sets():
    tasks = [benchmark.load(name) for name in benchmark.EVENT_SETS]
    assert sum(map(benchmark.tracked, tasks)) <= benchmark.baseline(tasks)[1].sum() / 2
