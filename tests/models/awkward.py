"""Seeded tables that are hard on gradient descent, and the exact solver's score on each."""

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import scale

from trainwell import logistic_strength


def awkward_table(seed, classes):
    """Correlated, perhaps skewed columns in any units, perhaps with a wild cell or a constant."""
    rng = np.random.default_rng(seed)
    n = int(10 ** rng.uniform(1.7, 3.3))
    d = int(rng.integers(1, min(30, n // 8)))
    shared = rng.choice([0, 0.5, 0.9, 0.99])
    X = np.sqrt(1 - shared) * rng.normal(size=(n, d)) + np.sqrt(shared) * rng.normal(size=(n, 1))
    if rng.random() < 0.3:
        X = np.exp(X)
    z = scale(X @ rng.normal(size=(d, max(classes, 1))))
    if classes:
        y = (2 * z + rng.gumbel(size=z.shape)).argmax(axis=1)
        y[:classes] = range(classes)
    else:
        y = (z[:, 0] + rng.normal(0, 0.3, n) + rng.choice([0, 1e4])) * 10 ** rng.uniform(-6, 6)
    if rng.random() < 0.4:
        X[rng.integers(n), rng.integers(d)] = rng.choice([999, -99_999, 1e7])
    X = (X + rng.choice([0, 10, 1e5], d)) * 10 ** rng.uniform(-6, 6, d)
    if rng.random() < 0.2:
        X = np.column_stack([X, np.full(n, 2024.0)])
    return X, y


def exact_score(X, y, classes):
    X = X[:, np.ptp(X, axis=0) > 0]
    if not classes:
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        return LinearRegression(tol=1e-14).fit(X, y).score(X, y)
    low, middle, high = np.percentile(X, [10, 50, 90], axis=0)
    X = (X - middle) / np.where(high > low, high - low, X.std(axis=0))
    exact = LogisticRegression(
        **logistic_strength(1e-9), solver="newton-cg", tol=1e-10, max_iter=500
    )
    return exact.fit(X, y).score(X, y)
