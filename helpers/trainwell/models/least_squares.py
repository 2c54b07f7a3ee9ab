"""Linear regression without steps: the normal equation, solved with care."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from trainwell.models.inputs import check_features, check_targets
from trainwell.models.settings import check_choice, check_number

# X'X may lose up to half of the 16 digits: one round of correction wins them back.
CHOLESKY_LIMIT = 1e8


class LeastSquares(RegressorMixin, BaseEstimator):
    """Minimize mean squared error + l2 / 2 * sum(w ** 2). The intercept is not penalized.

    Where many weights fit equally well (collinear columns, or more columns than rows), the
    smallest are returned.

    Settings:

    - l2: the strength of the ridge penalty.
    - fit_intercept: False forces the fit through the origin.
    - solver: "cholesky" is quick, and refuses ill-conditioned columns. "qr" takes any.
      "auto" uses the first where it is safe, and else the second.

    After fit:

    - coef_, intercept_: the weights and the intercept.
    - solver_: the solver that was used.
    """

    def __init__(self, l2: float = 0.0, fit_intercept: bool = True, solver: str = "auto") -> None:
        self.l2 = l2
        self.fit_intercept = fit_intercept
        self.solver = solver

    def fit(self, X: Any, y: Any) -> Self:
        """Find the best weights."""
        check_number("l2", self.l2, 0)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        check_choice("solver", self.solver, ("auto", "cholesky", "qr"))
        self.__dict__.pop("coef_", None)  # a fit that fails must not leave the last model behind
        X = check_features(self, X, reset=True)
        y = check_targets(y, len(X), numeric=True)
        x_mean = X.mean(axis=0, dtype=float) if self.fit_intercept else np.zeros(X.shape[1])
        y_mean = y.mean() if self.fit_intercept else 0.0
        problem = X, x_mean, y - y_mean, len(X) * float(self.l2) / 2, self.fit_intercept

        w = None if self.solver == "qr" else solve_by_cholesky(*problem)
        if w is None and self.solver == "cholesky":
            raise ValueError(
                "The columns of X are collinear, or nearly so, and the Cholesky solver would lose "
                'too many digits (lesson 07). Use solver="auto", or raise l2.'
            )
        self.solver_ = "qr" if w is None else "cholesky"
        self.coef_ = solve_by_qr(*problem) if w is None else w
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The predicted target of each row."""
        check_is_fitted(self, "coef_")
        return np.asarray(check_features(self, X, reset=False) @ self.coef_ + self.intercept_)


def solve_by_cholesky(
    X: np.ndarray, x_mean: np.ndarray, y: np.ndarray, ridge: float, centred: bool
) -> np.ndarray | None:
    """Solve (X'X + ridge I) w = X'y on centred columns, or return None where that is unsafe."""
    X = X - x_mean
    wide = X.shape[1] >= len(X)
    with np.errstate(all="ignore"):  # cholesky_solver refuses whatever overflowed
        gram = X @ X.T if wide else X.T @ X
        if wide:  # then w = X'a, where (XX' + ridge I) a = y is the smaller system
            size_of_mean = np.sqrt(x_mean @ x_mean)
            if centred:  # fill the direction that centring took
                gram += np.trace(gram) / len(X) ** 2
        else:
            size_of_mean = np.sqrt(len(X)) * np.abs(x_mean)
        solve = cholesky_solver(gram + ridge * np.eye(len(gram)), size_of_mean)
    if solve is None:
        return None
    if wide:
        a = solve(y)
        return np.asarray((a + solve(y - X @ (a @ X) - ridge * a)) @ X)
    w = solve(y @ X)
    return np.asarray(w + solve((y - X @ w) @ X - ridge * w))


def cholesky_solver(
    gram: np.ndarray, size_of_mean: Any
) -> Callable[[np.ndarray], np.ndarray] | None:
    """A function that solves gram @ x = b, if the matrix is well enough conditioned."""
    scale = np.sqrt(np.diag(gram))
    gram = gram / np.outer(scale, scale)
    # What hardly varies about its mean is mostly the rounding error of centring.
    if not (np.all(scale * CHOLESKY_LIMIT > size_of_mean + 1e-140) and np.isfinite(gram).all()):
        return None
    try:  # NumPy's, not SciPy's: each has its own threads, and the two sets fight for the cores
        factor = np.linalg.cholesky(gram).T
    except np.linalg.LinAlgError:
        return None
    if linalg.lapack.dpocon(factor, linalg.norm(gram, 1))[0] * CHOLESKY_LIMIT < 1:
        return None
    return lambda b: linalg.cho_solve((factor, False), b / scale) / scale


def solve_by_qr(
    X: np.ndarray, x_mean: np.ndarray, y: np.ndarray, ridge: float, centred: bool
) -> np.ndarray:
    """Rotate the rows into a small triangle with the same answer, never forming X'X."""
    n_rows, n_features = X.shape
    table = np.empty((n_rows, n_features + 2), order="F")
    table[:, 0], table[:, -1] = 1.0, y  # the ones soak up the rounding error of the means
    np.subtract(X, x_mean, out=table[:, 1:-1])
    _, triangle = linalg.qr(table if centred else table[:, 1:], mode="raw", overwrite_a=True)
    if centred:
        triangle = triangle[1:, 1:]
    R, target = triangle[:, :-1], triangle[:, -1]

    # Rounding errors are relative to a column's size before centring, so rank is judged on that.
    scale = np.hypot(np.hypot.reduce(R, axis=0), np.sqrt(n_rows) * x_mean)
    scale[scale == 0] = 1.0
    U, singular, Vt = np.linalg.svd(R / scale, full_matrices=False)
    noise = 4 * np.finfo(float).eps * np.sqrt((n_rows + n_features) * n_features)
    rank = int(np.sum(singular > noise))
    if rank == 0:
        return np.zeros(n_features)
    if rank == n_features:
        return solve_full_rank(R, target, ridge)

    # The smallest weights lie in the span of the rows. Largest first keeps this QR accurate.
    order = np.argsort(-scale)
    basis = np.empty((n_features, rank))
    basis[order] = linalg.qr((Vt[:rank] * scale).T[order], mode="economic", pivoting=True)[0]
    kept = U[:, :rank].T
    return np.asarray(basis @ solve_full_rank(kept @ R @ basis, kept @ target, ridge))


def solve_full_rank(A: np.ndarray, target: np.ndarray, ridge: float) -> np.ndarray:
    """Ridge is least squares with one extra row for each weight, asking it to be zero."""
    A = np.vstack([A, np.sqrt(ridge) * np.eye(A.shape[1])])
    rotated, R = linalg.qr_multiply(A, np.pad(target, (0, A.shape[1])), mode="right")
    return np.asarray(linalg.solve_triangular(R, rotated))
