"""Cross-validate a reading of the table, and say how far a test score can be trusted."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from trainwell.models.versions import logistic_strength
from trainwell.tables.problem import Problem
from trainwell.tables.splitting import Split

STRENGTHS = [10.0, 1.0, 0.1, 0.01, 0.001, 0.0001, 0.00001]
SHARES = [0.125, 0.25, 0.5, 1.0]  # of the rows, along a learning curve
FEWEST_UNITS = 5  # that a bootstrap needs


class Scorer:
    """The score that suits a problem's target, and the decision that suits that score."""

    def __init__(self, problem: Problem, train: np.ndarray) -> None:
        self.problem, self.metric, self.shares = problem, "r2", np.ones(len(problem.classes))
        if problem.classes:
            counts = np.bincount(problem.y[train])
            self.metric = "balanced_accuracy" if counts.max() > 1.5 * counts.min() else "accuracy"
            if self.metric == "balanced_accuracy":
                self.shares = counts / counts.sum()

    def __call__(self, y: np.ndarray, y_hat: np.ndarray) -> float:
        if self.metric == "r2":
            return float(r2_score(y, y_hat))
        if self.metric == "accuracy":
            return float(np.mean(y == y_hat))
        counts = np.bincount(y)  # scikit-learn's would warn when a fold or a redraw lacks a class
        return float(np.mean(np.bincount(y, y == y_hat)[counts > 0] / counts[counts > 0]))

    def answers(self, model: Any, X: Any) -> np.ndarray:
        if not self.problem.classes:
            return np.asarray(model.predict(X))
        return np.asarray(np.argmax(model.predict_proba(X) / self.shares, axis=1))

    def loss(self, model: Any, X: Any, y: np.ndarray) -> float:
        if not self.problem.classes:
            return float(mean_squared_error(y, model.predict(X)))
        return float(log_loss(y, model.predict_proba(X), labels=model.classes_))

    def pooled(self, folds: Iterable[tuple[np.ndarray, np.ndarray]]) -> float:
        """One score for each fold's targets and answers, which a tiny fold cannot upset."""
        pairs = list(folds)
        if self.problem.time and self.metric == "r2":  # no credit for knowing a period's level
            pairs = [(y - y.mean(), y_hat - y.mean()) for y, y_hat in pairs]
        return self(*map(np.concatenate, zip(*pairs, strict=True)))

    def across(self, model: Any, folds: list[Split]) -> float:
        """The validation score of a pipeline, fitted afresh in each fold."""
        X, y = self.problem.X, self.problem.y
        fits = ((clone(model).fit(X.iloc[fit], y[fit]), val) for fit, val in folds)
        # Boosting's threads meet after every tiny step. If another program holds a core, each
        # meeting waits for it, and a small table can take a hundred times as long.
        with threadpool_limits(1 if X.size < 500_000 else None, user_api="openmp"):
            return self.pooled((y[val], self.answers(fitted, X.iloc[val])) for fitted, val in fits)


def validation_score(score: Scorer, folds: list[Split]) -> float:
    """What lesson 12's own cells would find. The questions at its top cannot wait for them."""
    problem = score.problem

    def linear_model(l2: float, n: int) -> Any:
        if problem.classes:
            return LogisticRegression(**logistic_strength(n * l2), max_iter=2000)
        return Ridge(alpha=n * l2 / 2)

    scale = make_pipeline(
        SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler()
    )
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=problem.most_values)
    prepare = ColumnTransformer(
        [("numbers", scale, problem.numbers), ("text", one_hot, problem.text)]
    )
    X, y = problem.X, problem.y
    losses, answers = np.zeros(len(STRENGTHS)), []
    for fit, val in folds:
        X_fit, X_val = prepare.fit_transform(X.iloc[fit]), prepare.transform(X.iloc[val])
        models = [linear_model(l2, len(fit)).fit(X_fit, y[fit]) for l2 in STRENGTHS]
        losses += [score.loss(model, X_val, y[val]) for model in models]
        answers.append([(y[val], score.answers(model, X_val)) for model in models])
    return score.pooled(fold[losses.argmin()] for fold in answers)


def learning_curve(
    prepare: ColumnTransformer,
    model_for: Callable[[int], Any],
    score: Scorer,
    folds: list[Split],
    seed: int,
) -> pd.DataFrame:
    """The training and validation scores, for growing shares of each fold's training rows.

    `model_for(n)` gives the model to fit to n rows.
    """
    problem, rng = score.problem, np.random.default_rng(seed)
    seen: list[list[Any]] = [[] for _ in SHARES]
    unseen: list[list[Any]] = [[] for _ in SHARES]
    for fit, val in folds:
        prepare, y = clone(prepare), problem.y[fit]
        X = prepare.fit_transform(problem.X.iloc[fit])
        X_val = prepare.transform(problem.X.iloc[val])
        strata = y if problem.classes else np.zeros(len(y))
        pools = [rng.permutation(np.flatnonzero(strata == label)) for label in np.unique(strata)]
        for place, share in enumerate(SHARES):
            rows = np.concatenate([pool[: max(3, round(share * len(pool)))] for pool in pools])
            model = model_for(len(rows)).fit(X[rows], y[rows])
            seen[place].append((y[rows], score.answers(model, X[rows])))
            unseen[place].append((problem.y[val], score.answers(model, X_val)))
    sizes = np.multiply(SHARES, np.mean([len(fit) for fit, _ in folds])).round().astype(int)
    scores = {"training": map(score.pooled, seen), "validation": map(score.pooled, unseen)}
    return pd.DataFrame({part: list(values) for part, values in scores.items()}, sizes)


def units_of(problem: Problem, test: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... for each test row: its own number, its group's, or its stretch of time's."""
    unit = np.unique(problem.units[test], return_inverse=True)[1]
    if problem.time:
        moments = unit.max() + 1
        return np.asarray(unit * min(moments, max(FEWEST_UNITS, int(moments**0.5))) // moments)
    return np.asarray(unit)


def redraw_together(
    score: Scorer, test: np.ndarray, y_hat: np.ndarray, repeats: int, seed: int
) -> list[float]:
    """A bootstrap that draws whole groups, copies, or stretches of time."""
    unit, y = units_of(score.problem, test), score.problem.y[test]
    rng, count, draws = np.random.default_rng(seed), unit.max() + 1, []
    for _ in range(repeats):
        times_drawn = np.bincount(rng.integers(count, size=count), minlength=count)
        rows = np.repeat(np.arange(len(test)), times_drawn[unit])
        draws.append(score(y[rows], y_hat[rows]))
    return draws


def interval(
    draws: list[float], score: Scorer, test: np.ndarray, test_score: float
) -> tuple[float, float] | None:
    """The middle 95% of the redrawn scores, where a bootstrap can be trusted to find it."""
    if units_of(score.problem, test).max() + 1 < FEWEST_UNITS:
        return None
    ends = [*np.percentile(draws, [2.5, 97.5]), test_score]
    if score.problem.classes:  # rows that are all right show no spread, so add Wilson's interval
        counts = np.unique(score.problem.y[test], return_counts=True)[1]
        n = len(test) if score.metric == "accuracy" else len(counts) ** 2 / np.sum(1 / counts)
        centre = (n * test_score + 2) / (n + 4)
        reach = 2 * np.sqrt(n * test_score * (1 - test_score) + 1) / (n + 4)
        ends += [centre - reach, centre + reach]
    return float(min(ends)), float(max(ends))
