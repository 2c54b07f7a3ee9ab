from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from trainwell import LeastSquares


def exact_answer(X, y):
    """The normal equation, solved by elimination in rational arithmetic. Intercept first."""
    rational = np.vectorize(Fraction, otypes=[object])
    A = rational(np.column_stack([np.ones(len(X)), X]))
    system = np.column_stack([A.T @ A, A.T @ rational(y)])
    for pivot in range(len(system)):
        system[pivot] /= system[pivot, pivot]
        for row in set(range(len(system))) - {pivot}:
            system[row] -= system[row, pivot] * system[pivot]
    return system[:, -1].astype(float)


def polynomial(rng, low, high, degree):
    return rng.uniform(low, high, (50, 1)) ** np.arange(1, degree + 1)


PROBLEMS = {
    "degree 5 on 0 to 20": (lambda rng: polynomial(rng, 0, 20, 5), 9),
    "degree 9 far from zero": (lambda rng: polynomial(rng, -9, -3, 9), 7),
    "degree 2 in the millions": (lambda rng: polynomial(rng, 1e5, 3e6, 2), 11),
    "near twins": (lambda rng: rng.normal(size=(50, 1)) + 1e-7 * rng.normal(size=(50, 3)), 7),
    "timestamps": (lambda rng: 1.7e9 + rng.normal(size=(50, 2)), 10),
    "wild units": (lambda rng: rng.normal(size=(50, 3)) * [1e-150, 1, 1e160], 11),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("problem", PROBLEMS)
def test_correct_digits_on_hard_problems(problem, seed):
    make, digits = PROBLEMS[problem]
    rng = np.random.default_rng(seed)
    X = make(rng)
    y = X @ (rng.uniform(1, 2, X.shape[1]) / np.ptp(X, axis=0)) + rng.normal(0, 0.1, 50)
    model = LeastSquares().fit(X, y)
    np.testing.assert_allclose(
        [model.intercept_, *model.coef_], exact_answer(X, y), rtol=10**-digits
    )


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("seed", range(20))
def test_any_rank_gives_the_smallest_best_weights(seed, fit_intercept):
    rng = np.random.default_rng(seed)
    n, d, rank = rng.integers(1, 25, 3)
    X, y = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, d)) + 5, rng.normal(size=n)
    model = LeastSquares(fit_intercept=fit_intercept).fit(X, y)
    centred = X - fit_intercept * X.mean(axis=0)
    np.testing.assert_allclose(model.coef_, np.linalg.pinv(centred, rcond=1e-11) @ y, atol=1e-8)


@pytest.mark.parametrize(
    "extra",
    [
        lambda X: np.full(len(X), 0.1),
        lambda X: np.zeros(len(X)),
        lambda X: X[:, 0] + 1e6,
        lambda X: X[:, 0] * 1e9,
        lambda X: X[:, -1],
        lambda X: X[:, 0] * 1e-9,
    ],
)
def test_a_redundant_column_changes_no_prediction(extra):
    rng = np.random.default_rng(0)
    X, y = polynomial(rng, 0, 1000, 4), rng.normal(size=50)
    wider = np.column_stack([X, extra(X)])
    expected = LeastSquares().fit(X, y).predict(X)
    np.testing.assert_allclose(LeastSquares().fit(wider, y).predict(wider), expected, atol=1e-7)


@pytest.mark.parametrize("solver", ["auto", "qr"])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("shape", [(40, 5), (8, 30), (6, 6)])
def test_ridge(shape, fit_intercept, solver):
    rng = np.random.default_rng(0)
    X, y = rng.normal(2, 1, shape), rng.normal(size=shape[0])
    ours = LeastSquares(0.3, fit_intercept, solver).fit(X, y)
    theirs = Ridge(len(X) * 0.15, fit_intercept=fit_intercept).fit(X, y)
    np.testing.assert_allclose([ours.intercept_, *ours.coef_], [theirs.intercept_, *theirs.coef_])


def test_cholesky_is_used_only_where_it_is_safe(line):
    X, y = line
    twins = np.column_stack([X, X[:, 0]])
    assert [LeastSquares().fit(table, y).solver_ for table in (X, twins)] == ["cholesky", "qr"]
    with pytest.raises(ValueError, match="collinear"):
        LeastSquares(solver="cholesky").fit(twins, y)
