"""Cross-validate many values of one setting at once."""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import cpu_count
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import check_cv, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from trainwell.checks import check_features, check_number
from trainwell.data import standardized
from trainwell.descent import DivergenceError
from trainwell.jit import Array
from trainwell.loop import LOG_LOSS, SQUARED_ERROR
from trainwell.single_layer import SingleLayer, SingleLayerClassifier, SingleLayerRegressor

Splits = list[tuple[Array, Array]]
Scorer = Callable[[Array, Array], Array]  # (weighted sums: models x rows, targets) -> scores
LOSS_CAP = -np.log(np.finfo(float).eps)  # scikit-learn's log_loss clips probabilities at eps


def r2(z: Array, y: Array) -> Array:
    errors, variance = np.mean((z - y) ** 2, axis=1), y.var()
    if len(y) < 2:
        raise ValueError('R2 needs two rows in a fold. Use scoring="neg_mean_squared_error".')
    return np.asarray(1 - errors / variance if variance else 1.0 * (errors == 0))


SCORERS: dict[tuple[int, str], Scorer] = {
    (LOG_LOSS, "accuracy"): lambda z, y: np.mean((z > 0) == y, axis=1),
    (LOG_LOSS, "neg_log_loss"): lambda z, y: (
        -np.minimum(np.logaddexp(0, (1 - 2 * y) * z), LOSS_CAP).mean(axis=1)
    ),
    (SQUARED_ERROR, "r2"): r2,
    (SQUARED_ERROR, "neg_mean_squared_error"): lambda z, y: -np.mean((z - y) ** 2, axis=1),
}


@dataclass(frozen=True)
class Sweep:
    """The scores of a sweep, with one row for each value and one column for each fold."""

    values: list[Any]
    scores: Array
    train_scores: Array

    @property
    def best_value(self) -> Any:
        """The first value with the highest mean validation score, of those that never failed."""
        means = self.scores.mean(axis=1)
        if np.isnan(means).all():
            raise ValueError("No value has a score on every fold, so there is no best one.")
        return self.values[int(np.nanargmax(means))]


def sweep(
    model: BaseEstimator,
    X: Any,
    y: Any,
    param: str = "l2",
    values: Iterable[Any] = (0.0001, 0.001, 0.01, 0.1, 1.0),
    cv: Any = 10,
    *,
    scoring: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
) -> Sweep:
    """Score `model` with `param` set to each of `values`, standardizing inside each fold.

    The scores are those of scikit-learn's validation_curve on a StandardScaler and the model.
    `cv`, `scoring` and `groups` mean what they mean there; so a whole number of folds is not
    shuffled. For a Pipeline, the scaler goes just before its last step. `n_jobs` is the number of
    threads that share the folds of a single-layer model (default: one for each core).
    """
    if not isinstance(values, Iterable) or isinstance(values, str) or not (values := list(values)):
        raise ValueError(f"values must list at least one value of {param} to try.")
    if param not in model.get_params():
        known = ", ".join(model.get_params())
        raise ValueError(f"{type(model).__name__} has no setting {param!r}. It has: {known}.")
    if n_jobs is not None:
        check_number("n_jobs", n_jobs, 1, whole=True)
    splitter = check_cv(cv, y, classifier=is_classifier(model))

    if type(model) in (SingleLayerClassifier, SingleLayerRegressor):
        model = clone(model).set_params(record_path=False, verbose=False)
        if model.patience is not None or param == "patience":
            raise ValueError("sweep passes no validation set, so leave patience=None.")
        candidates = [copy(model) for _ in values]
        for candidate, value in zip(candidates, values, strict=True):
            setattr(candidate, param, value)
            candidate._check_settings()
        table = check_features(model, X, reset=True)
        targets, loss, _ = model._learn_targets(y, len(table))
        scorer = SCORERS.get((loss, scoring or ("accuracy" if loss == LOG_LOSS else "r2")))
        if scorer:
            splits = list(splitter.split(X, y, groups))
            # Models that visit the rows in the same order can share one pass over them.
            teams = [candidates] if param in ("l1", "l2", "learning_rate") else [
                [candidate] for candidate in candidates
            ]  # fmt: skip
            scores = score_folds(teams, table, targets, loss, scorer, splits, n_jobs)
            warn_of_divergence(param, values, scores[0])
            return Sweep(values, *scores)

    if isinstance(model, Pipeline):
        *steps, last = model.steps
        pipeline = Pipeline([*steps, ("sweep_scaler", StandardScaler()), last])
    else:
        pipeline, param = (
            Pipeline([("scaler", StandardScaler()), ("model", model)]),
            f"model__{param}",
        )
    train_scores, val_scores = validation_curve(
        pipeline, X, y, param_name=param, param_range=values, cv=splitter, scoring=scoring,
        groups=groups,
    )  # fmt: skip
    return Sweep(values, val_scores, train_scores)


def score_folds(
    teams: list[list[SingleLayer]],
    X: Array,
    y: Array,
    loss: int,
    scorer: Scorer,
    splits: Splits,
    n_jobs: int | None,
) -> Array:
    """Validation and training scores, shaped (2, models, folds)."""

    def score_fold(split: tuple[Array, Array]) -> Array:
        train, val = split
        if loss == LOG_LOSS and np.ptp(y[train]) == 0:
            raise ValueError("A fold's training rows hold only one class. Stratify the folds.")
        scaled = standardized(X, X[train])
        scores = []
        for team in teams:
            descent = team[0]._descent(scaled[train], y[train], loss, team)
            descent.run(deepcopy(team[0])._rng())  # each fold starts from the same random state
            with np.errstate(over="ignore", invalid="ignore"):
                z = descent.w @ scaled.T + descent.b[:, None]
                both = [scorer(z[:, rows], y[rows]) for rows in (val, train)]
            scores.append(np.where(descent.failed, np.nan, both))
        return np.hstack(scores)

    with ThreadPoolExecutor(n_jobs or cpu_count()) as threads:
        return np.stack(list(threads.map(score_fold, splits)), axis=-1)


def warn_of_divergence(param: str, values: list[Any], scores: Array) -> None:
    failed = [str(value) for value, row in zip(values, scores, strict=True) if np.isnan(row).any()]
    if failed:
        message = f"Some scores for {param} = {', '.join(failed)} are NaN. {DivergenceError()}"
        warnings.warn(message, FitFailedWarning, stacklevel=3)
