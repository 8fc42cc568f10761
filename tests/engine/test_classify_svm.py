import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, random_array

from engine.classify import lanes, svm
from engine.classify.lanes import LANES
from engine.classify.linear import Linear, rows_of
from engine.classify.methods import Svm
from engine.classify.targets import NO, UNKNOWN, YES, Targets
from engine.crew import Crew


def sparse(rows, columns, seed=0):
    return random_array((rows, columns), density=0.2, format="csr", dtype=np.float32, rng=seed)


def targets_of(signs):
    return Targets(np.arange(signs.shape[1]), csr_array(signs), np.ones(len(signs), bool))


def random_signs(rows, columns):
    return np.random.default_rng(0).choice(np.int8([YES, NO, NO, UNKNOWN]), (rows, columns))


def primal_optimum(vectors, signs, emphasis, cost):
    def loss(weights):
        shortfall = np.maximum(0.5 - signs * (vectors @ weights - 0.5), 0) * np.abs(signs)
        value = weights @ (weights / emphasis) / 2 + cost * shortfall @ shortfall
        return value, weights / emphasis - 2 * cost * (signs * shortfall) @ vectors

    return minimize(loss, np.zeros(vectors.shape[1]), jac=True, tol=1e-9).x


def test_descent_reaches_the_optimum_of_the_primal_problem():
    vectors, signs = sparse(60, 25), random_signs(60, LANES)
    emphasis, costs = lanes.zeros(25), np.linspace(0.2, 1, LANES)
    emphasis[:] = np.random.default_rng(1).uniform(0.5, 2, emphasis.shape)
    weights = svm.solve(rows_of(vectors), signs, emphasis, costs, tolerance=1e-6)

    assert np.allclose((vectors.power(2) @ emphasis).mean(axis=0), 1, atol=1e-5)
    for lane in range(LANES):
        expected = primal_optimum(vectors.toarray(), signs[:, lane], emphasis[:, lane], costs[lane])
        assert np.allclose(weights[:, lane], expected, atol=1e-3)


def test_scores_are_the_matrix_product():
    vectors, weights = sparse(30, 50), sparse(50, 7, seed=1)
    assert np.allclose(Linear(weights).scores(vectors), vectors.toarray() @ weights.toarray())


def test_a_category_learns_the_same_in_any_block_on_any_number_of_threads():
    vectors, signs = sparse(80, 40), random_signs(80, 2 * LANES + 3)
    exact = Svm(tolerance=1e-6)
    together = exact.learn(vectors, targets_of(signs), Crew(threads=3)).scores(vectors)
    alone = exact.learn(vectors, targets_of(signs[:, -1:]), Crew(threads=1)).scores(vectors)
    assert np.allclose(together[:, -1:], alone, atol=0.01)


def test_a_model_that_would_be_too_large_keeps_its_largest_weights(monkeypatch):
    vectors, targets = sparse(80, 40), targets_of(random_signs(80, 5))
    whole = Svm().learn(vectors, targets, Crew()).weights
    monkeypatch.setattr(svm, "MOST_WEIGHTS", 30)
    pruned = Svm().learn(vectors, targets, Crew()).weights
    assert np.array_equal(np.sort(np.abs(pruned.data)), np.sort(np.abs(whole.data))[-30:])
