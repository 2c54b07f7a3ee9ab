"""Checks on settings and data, with messages that a beginner can act on."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from pandas import isna
from sklearn.base import BaseEstimator
from sklearn.utils.validation import column_or_1d, validate_data

from trainwell.jit import Array


def check_number(
    name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and value != math.inf):
        kind = "a whole number" if whole else "a number"
        bounds = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {bounds}, but it is {value!r}.")


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        allowed = " or ".join(map(repr, choices))
        raise ValueError(f"{name} must be {allowed}, but it is {value!r}.")


def check_finite(name: str, values: Array) -> None:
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


def check_features(model: BaseEstimator, X: Any, *, reset: bool, name: str = "X") -> Array:
    """Return X as a table of finite floats, with the columns that `model` was fitted on."""
    try:
        table: Array = validate_data(
            model, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite=False
        )
    except ValueError as error:
        text = "could not convert string" in str(error)
        cure = ". Turn text columns into numbers first, with OneHotEncoder." if text else ""
        raise ValueError(f"{name} cannot be used: {error}{cure}") from None
    check_finite(name, table)
    return table


def check_targets(y: Any, n_rows: int, *, numeric: bool, suffix: str = "") -> Array:
    """Return y as a flat array with one target for each row."""
    if y is None:
        raise ValueError(f"fit requires y{suffix} to be passed, but the target y is None.")
    plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf"
    targets: Array = y if plain else column_or_1d(y, warn=True)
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
