"""Look for the columns that would flatter a score (lesson 10)."""

import re

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, recall_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from trainwell.least_squares import LeastSquares

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_]|^(index|idx|row|no\.?|#|unnamed.*)$|번호$|^순번$|^연번$)|[a-z](Id|ID)$"
)
ALMOST_PERFECT = {"classes": 0.97, "regression": 0.98}  # balanced accuracy; R²
EXACT = 1e-5  # the share of the target's variance that rounding may leave unexplained
SAMPLE = 3000


def uselessness(column: pd.Series) -> str:
    """Why this column is no feature, or "" if it is one. Pass rows without their repeats."""
    values = column.dropna()
    distinct = values.nunique()
    if column.nunique(dropna=False) < 2:
        return "it has the same value in every row" if distinct else "it is empty"
    if distinct < 10:
        return ""
    if column.dtype.kind == "O" and distinct > len(column) / 2:
        return "an identifier or free text: most rows have a value of their own"
    whole = column.dtype.kind == "f" and (values % 1 == 0).all()
    if whole and distinct > 0.95 * len(column):
        gaps = np.diff(np.unique(values))
        if gaps.mean() < 2 or np.ptp(gaps) == 0:
            return "a row number or serial number"
    if ID_NAME.search(str(column.name)) and (whole or column.dtype.kind == "O"):
        return "an identifier, by its name"
    return ""


def sample_of(y: pd.Series, classify: bool) -> pd.Index:
    """Enough rows to judge by, with rare classes kept whole."""
    shuffled = y.sample(frac=1, random_state=0)
    return (
        shuffled.groupby(shuffled).head(SAMPLE // y.nunique()) if classify else shuffled[:SAMPLE]
    ).index


def gives_target_away(column: pd.Series, y: pd.Series, classify: bool) -> bool:
    """Whether this column alone predicts held-out rows almost perfectly, by any rule at all."""
    text = column.dtype.kind == "O"
    x = np.array(pd.factorize(column)[0] if text else column.rank(method="dense").fillna(-len(y)))
    ordered = (
        not (classify or text)
        and column.count() > 0.9 * len(y)
        and min(column.nunique(), y.nunique()) > 1
    )
    if ordered and column.corr(y, method="spearman") ** 2 >= ALMOST_PERFECT["regression"]:
        return True
    kind = DecisionTreeClassifier if classify else DecisionTreeRegressor
    tree = kind(min_samples_leaf=1 if text else 2, random_state=0)
    guesses = cross_val_predict(
        tree, x[:, None], y.to_numpy(), cv=KFold(5, shuffle=True, random_state=0)
    )
    if classify:
        return bool(recall_score(y, guesses, average="macro") >= ALMOST_PERFECT["classes"])
    return bool(r2_score(y, guesses) >= ALMOST_PERFECT["regression"])


def exact_formula(numbers: pd.DataFrame, y: pd.Series) -> list[str]:
    """Columns whose weighted sum, or product of powers, is the target. None of them is spare."""
    positive = numbers.loc[:, ~(numbers <= 0).any()]
    found = exact_sum(numbers, y)
    return found or (exact_sum(np.log(positive), np.log(y)) if (y > 0).all() else [])


def exact_sum(numbers: pd.DataFrame, y: pd.Series) -> list[str]:
    names = list(numbers.count().sort_values(ascending=False, kind="stable").index)
    complete = numbers[names].notna().cummin(axis=1).sum()
    names = [name for n, name in enumerate(names) if complete[name] >= n + 12]  # else any y fits
    X = numbers[names].dropna()
    y = y[X.index]

    def is_exact(columns: list[str]) -> bool:
        return bool(columns) and LeastSquares().fit(X[columns], y).score(X[columns], y) > 1 - EXACT

    if y.nunique() < 2 or not is_exact(names):
        return []
    effects = (LeastSquares().fit(X, y).coef_ * X.std()).abs().sort_values(kind="stable")
    if is_exact(large := list(effects.index[effects > 0.001 * y.std()])):
        names = large  # spares a fit for each of the columns that plainly play no part
    for name in effects.index:
        if name in names and is_exact(fewer := [other for other in names if other != name]):
            names = fewer
    return [name for name in numbers if name in names]
