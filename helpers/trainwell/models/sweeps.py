"""Cross-validate many values of one setting at once."""

import warnings
from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import ConvergenceWarning, FitFailedWarning
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing as take_rows  # public, despite its underscore

from trainwell.models import scoring as quick
from trainwell.models.compiling import pad
from trainwell.models.descent import DivergenceError
from trainwell.models.folds import Fold, Split, Trial
from trainwell.models.inputs import check_features, read_targets
from trainwell.models.settings import check_number, read_settings
from trainwell.models.single_layer import (
    OUT_OF_EPOCHS,
    SingleLayer,
    SingleLayerClassifier,
    SingleLayerRegressor,
    store_fit,
)


class Sweep:
    """The scores of a sweep, with one row for each value and one column for each fold."""

    def __init__(
        self, values: list[Any], scores: np.ndarray, score_training: Callable[[], np.ndarray]
    ) -> None:
        self.values = values
        self.scores = scores
        self._score_training = score_training

    @cached_property
    def train_scores(self) -> np.ndarray:
        """The scores on each fold's training rows. They are found when first asked for."""
        return self._score_training()

    @property
    def best_value(self) -> Any:
        """The first value with the highest mean validation score, of those that never failed."""
        means = self.scores.mean(axis=1)
        if np.isnan(means).all():
            raise ValueError("No value has a score on every fold, so there is no best one.")
        return self.values[int(np.nanargmax(means))]

    def __repr__(self) -> str:
        return f"Sweep(values={self.values!r}, scores={self.scores!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A saved sweep holds its scores, and none of the rows."""
        return Sweep, (self.values, self.scores, self.train_scores.copy)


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
    `cv`, `scoring`, `groups` and `n_jobs` mean what they mean there; so a whole number of folds is
    not shuffled. But a single-layer model uses every core unless `n_jobs` says otherwise. For a
    Pipeline, the scaler goes just before its last step.
    """
    if not isinstance(values, Iterable) or isinstance(values, str) or not (values := list(values)):
        raise ValueError(f"values must list at least one value of {param} to try.")
    if param not in model.get_params():
        known = ", ".join(model.get_params())
        raise ValueError(f"{type(model).__name__} has no setting {param!r}. It has: {known}.")
    if n_jobs is not None:
        check_number("n_jobs", n_jobs, -10_000, 10_000, whole=True)
        if n_jobs == 0:
            raise ValueError(
                "n_jobs must be a number of cores, or -1 for all of them, but it is 0."
            )
        n_jobs = int(n_jobs)
    splits = list(check_cv(cv, y, classifier=is_classifier(model)).split(X, y, groups))
    if not all(len(train) and len(val) for train, val in splits):
        raise ValueError("cv has a split with no training rows, or no validation rows.")

    if type(model) in (SingleLayerClassifier, SingleLayerRegressor):
        models = make_candidates(model, param, values)
        trial = make_trial(models, X, y, scoring)
        rows = np.arange(len(trial.y))  # a split may also be given as masks
        splits = [(rows[train], rows[val]) for train, val in splits]
        if every_fold_has_every_class(trial, splits):
            folds = trial.run(splits, n_jobs or -1)
            warn_of_failures(param, values, folds)
            if trial.scorer is None:
                return Sweep(values, *score_slowly(models, X, y, trial.classes, folds, scoring))
            scores = np.column_stack([fold.scores for fold in folds])
            return Sweep(values, scores, partial(trial.score_training, folds))

    if isinstance(model, Pipeline):
        *steps, last = model.steps
        pipeline = Pipeline([*steps, ("sweep_scaler", StandardScaler()), last])
    else:
        pipeline = Pipeline([("scaler", StandardScaler()), ("model", model)])
        param = f"model__{param}"
    train_scores, scores = validation_curve(
        pipeline, X, y, param_name=param, param_range=values, cv=splits, scoring=scoring,
        n_jobs=n_jobs,
    )  # fmt: skip
    return Sweep(values, scores, train_scores.copy)


def make_candidates(model: SingleLayer, param: str, values: list[Any]) -> list[SingleLayer]:
    if model.patience is not None or param == "patience":
        raise ValueError("sweep passes no validation set, so leave patience=None.")
    plain = clone(model).set_params(record_path=False, verbose=False)
    return [copy(plain).set_params(**{param: value}) for value in values]


def make_trial(models: list[SingleLayer], X: Any, y: Any, scoring: Any) -> Trial:
    candidates = [read_settings(model) for model in models]
    table = pad(check_features(copy(models[0]), X, reset=True))
    targets, classes = read_targets(y, len(table), classify=is_classifier(models[0]))
    scorers = quick.FOR_NUMBERS if classes is None else quick.FOR_CLASSES
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise ValueError(f"scoring must be one score's name, or a scorer, but it is {scoring!r}.")
    scorer = None if callable(scoring) else scorers.get(scoring)
    if scorer is None:
        check_scoring(models[0], scoring)  # a misspelt name should not cost a whole sweep
    return Trial(candidates=candidates, X=table, y=targets, classes=classes, scorer=scorer)


def every_fold_has_every_class(trial: Trial, splits: list[Split]) -> bool:
    if trial.classes is None:
        return True
    fewest = min(np.count_nonzero(np.bincount(trial.y[train].astype(int))) for train, _ in splits)
    if fewest == 1:
        raise ValueError("A fold's training rows hold only one class. Stratify the folds.")
    return bool(fewest == len(trial.classes))


def score_slowly(
    models: list[SingleLayer],
    X: Any,
    y: Any,
    classes: np.ndarray | None,
    folds: list[Fold],
    scoring: Any,
) -> tuple[np.ndarray, Callable[[], np.ndarray]]:
    """Hand each fitted pipeline to a scorer of scikit-learn's, which takes longer than its fit."""
    X, y = deepcopy(X), deepcopy(y)  # the caller may change them before train_scores is read
    scorer = check_scoring(models[0], scoring)
    scalers = [StandardScaler().fit(take_rows(X, fold.train)) for fold in folds]

    def score(parts: list[np.ndarray]) -> np.ndarray:
        scores = np.full((len(models), len(folds)), np.nan)
        for k, (fold, scaler, part) in enumerate(zip(folds, scalers, parts, strict=True)):
            rows = take_rows(X, part), take_rows(y, part)
            for place, (model, fit) in enumerate(zip(map(copy, models), fold.fits, strict=True)):
                if fit.diverged:
                    continue
                model.n_features_in_ = scaler.n_features_in_
                store_fit(model, fit, classes)
                try:
                    scores[place, k] = scorer(
                        Pipeline([("scaler", scaler), ("model", model)]), *rows
                    )
                except Exception as error:  # as in validation_curve, the other scores still count
                    warnings.warn(f"Scoring failed, so a score is NaN: {error}", stacklevel=4)
        return scores

    return score([fold.val for fold in folds]), partial(score, [fold.train for fold in folds])


def warn_of_failures(param: str, values: list[Any], folds: list[Fold]) -> None:
    diverged, unfinished = [], []
    for place, value in enumerate(values):
        if any(fold.fits[place].diverged for fold in folds):
            diverged.append(str(value))
        if any(fold.fits[place].out_of_epochs for fold in folds):
            unfinished.append(str(value))
    if diverged:
        message = f"Some scores for {param} = {', '.join(diverged)} are NaN. {DivergenceError()}"
        warnings.warn(message, FitFailedWarning, stacklevel=3)
    if unfinished:
        message = f"For {param} = {', '.join(unfinished)}: {OUT_OF_EPOCHS}"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
