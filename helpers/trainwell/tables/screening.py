"""Look for the columns that would flatter a score (lesson 10)."""

import re

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, recall_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from trainwell.models.least_squares import LeastSquares

SOMEBODY = "patient|subject|participant|person|student|employee|customer|client|user|member|account"
ID_NAME = re.compile(
    rf"(?i:(^|[\W_])(id|uuid)$|^id[\W_]|^({SOMEBODY})[\W_]?(id|no|num|number|code)?\.?$)"
    r"|[a-z](Id|ID)$|번호$|^[학사]번$"
)
ROW_NAME = re.compile(r"(?i)index|idx|row|no\.?|#|unnamed.*|[순연]번")
NAMED_ID = "an identifier, by its name"
ALMOST_PERFECT = {"classes": 0.97, "regression": 0.98}  # balanced accuracy; R²
EXACT = 1e-5  # the share of the target's variance that rounding may leave unexplained
SAMPLE = 3000


def useless_columns(rows: pd.DataFrame, names: list[str]) -> dict[str, str]:
    """Those of `names` that are no features, each with the reason."""
    distinct = rows.loc[~rows.duplicated()]
    unnamed = "" if "column_2" in rows else "column_1"  # the index, as pandas and R save it
    reasons = {name: uselessness(distinct[name], name == unnamed) for name in names}
    return {name: reason for name, reason in reasons.items() if reason}


def uselessness(column: pd.Series, unnamed: bool) -> str:
    values, name = column.dropna(), str(column.name)
    distinct, text = values.nunique(), column.dtype.kind == "O"
    if column.nunique(dropna=False) < 2:
        return "it has the same value in every row" if distinct else "it is empty"
    if distinct < 8:
        return ""
    whole = column.dtype.kind == "f" and (values % 1 == 0).all()
    if whole and distinct > 0.95 * len(column):
        step = np.diff(np.unique(values)).mean()
        counts_up = step == 1 or (step < 2 and distinct >= 50)
        years = values.between(1800, 2100).all()
        if unnamed or ROW_NAME.fullmatch(name) or (counts_up and not years):
            return "a row number or serial number"
    if ID_NAME.search(name) and (whole or text):
        return NAMED_ID
    if text and distinct > len(column) / 2:
        return "an identifier or free text: it is text, and most rows have a value of their own"
    return ""


def likeliest_group(identifiers: pd.DataFrame, y: pd.Series, classify: bool) -> str:
    """Of the identifiers that repeat, the one whose rows have the most similar targets."""
    targets = pd.get_dummies(y, dtype=float) if classify else y.to_frame()
    spreads = {
        name: targets.groupby(column).var().sum(axis=1, min_count=1).mean()
        for name, column in identifiers.items()
        if column.nunique() < 0.95 * column.count()
    }
    return str(min(spreads, key=spreads.__getitem__, default=""))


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
    if y.dtype.kind != "f":
        return []
    step = next((10.0**-digits for digits in range(4) if np.allclose(y, y.round(digits), 0)), 0.0)
    rounding = min(step**2 / 10 / max(y.var(), 1e-300), 0.005)  # what rounding y may account for
    if found := exact_sum(numbers, y, EXACT + rounding):
        return found
    positive = numbers.where(numbers > 0)[y > 0]
    positive = positive.loc[:, positive.count() > 0.8 * len(positive)]
    return exact_sum(np.log(positive), np.log(y[y > 0]), EXACT)


def exact_sum(numbers: pd.DataFrame, y: pd.Series, tolerance: float) -> list[str]:
    names = list(numbers.count().sort_values(ascending=False, kind="stable").index)
    complete = numbers[names].notna().cummin(axis=1).sum()
    names = [name for n, name in enumerate(names) if complete[name] >= n + 12]  # else any y fits
    X = numbers[names].dropna()
    y = y[X.index]

    def is_exact(columns: list[str]) -> bool:
        return (
            bool(columns) and LeastSquares().fit(X[columns], y).score(X[columns], y) > 1 - tolerance
        )

    if y.nunique() < 3 or not is_exact(names):
        return []
    effects = (LeastSquares().fit(X, y).coef_ * X.std()).abs().sort_values(kind="stable")
    if is_exact(large := list(effects.index[effects > 0.001 * y.std()])):
        names = large  # spares a fit for each of the columns that plainly play no part
    for name in effects.index:
        if name in names and is_exact(fewer := [other for other in names if other != name]):
            names = fewer
    return [name for name in numbers if name in names]
