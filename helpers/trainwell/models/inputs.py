"""Check X and y, with messages that a beginner can act on."""

from typing import Any

import numpy as np
from pandas import isna, unique
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data


def check_finite(name: str, values: np.ndarray) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(values.sum()):  # one quick pass; only bad input pays for the search
            return
    places = np.argwhere(~np.isfinite(values))
    if len(places):
        axes = zip(("row", "column"), places[0], strict=False)
        first = ", ".join(f"{axis} {index}" for axis, index in axes)
        raise ValueError(
            f"{name} has {len(places)} missing (NaN) or infinite value(s), the first at {first}, "
            "counting from 0. Drop those rows, or fill the gaps in the features with "
            "scikit-learn's SimpleImputer (lesson 03)."
        )


def check_features(model: BaseEstimator, X: Any, *, reset: bool, name: str = "X") -> np.ndarray:
    """Return X as a table of finite floats, with the columns that `model` was fitted on."""
    try:
        table: np.ndarray = validate_data(
            model, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite=False
        )
    except ValueError as error:
        text = "could not convert string" in str(error)
        cure = ". Turn text columns into numbers first, with OneHotEncoder." if text else ""
        raise ValueError(f"{name} cannot be used: {error}{cure}") from None
    check_finite(name, table)
    return table


def check_targets(y: Any, n_rows: int, *, numeric: bool, suffix: str = "") -> np.ndarray:
    """Return y as a flat array with one target for each row."""
    if y is None:
        raise ValueError(f"fit requires y{suffix} to be passed, but the target y is None.")
    plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf"
    targets: np.ndarray = y if plain else column_or_1d(y, warn=True)
    if len(targets) != n_rows:
        raise ValueError(
            f"X{suffix} has {n_rows} rows but y{suffix} has {len(targets)} values. Each row needs "
            "one target: check that both come from the same part of the split."
        )
    if numeric:
        try:
            targets = np.array(targets, dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"y{suffix} must hold numbers ({error}). For labels, use SingleLayerClassifier."
            ) from None
    gaps = np.where(isna(targets), np.nan, 0.0) if targets.dtype == object else targets
    if gaps.dtype.kind == "f":
        check_finite(f"y{suffix}", gaps)
    return targets


def find_classes(labels: np.ndarray) -> np.ndarray:
    if labels.dtype.kind not in "biu":  # whole numbers always pass, and the check is slow
        check_classification_targets(labels)
    classes = np.sort(unique(labels)).astype(labels.dtype)
    if len(classes) == 1:
        raise ValueError(
            f"y has only one class, {classes.tolist()[0]!r}, so there is nothing to tell apart. "
            "If the rows are sorted by class, shuffle or stratify the split (lesson 02)."
        )
    return classes


def read_targets(y: Any, n_rows: int, *, classify: bool) -> tuple[np.ndarray, np.ndarray | None]:
    """The targets as floats, and the classes, if any. A label becomes its place among them."""
    targets = check_targets(y, n_rows, numeric=not classify)
    if not classify:
        return targets, None
    classes = find_classes(targets)
    return np.searchsorted(classes, targets).astype(float), classes


def read_validation_targets(y_val: Any, n_rows: int, classes: np.ndarray | None) -> np.ndarray:
    targets = check_targets(y_val, n_rows, numeric=classes is None, suffix="_val")
    if classes is None:
        return targets
    unknown = targets[~np.isin(targets, classes)].tolist()
    if unknown:
        raise ValueError(
            f"y_val has the label {unknown[0]!r}, which no training row has. Stratify the "
            "split (lesson 02), and spell the labels the same way in both parts."
        )
    return np.searchsorted(classes, targets).astype(float)
