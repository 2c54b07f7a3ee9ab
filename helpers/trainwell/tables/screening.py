"""Find the columns and values that would flatter or spoil a score (lesson 10)."""

import re

import numpy as np
import pandas as pd

from trainwell.models.least_squares import LeastSquares
from trainwell.tables.evidence import Evidence

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)($|[\W_]))|[a-z](Id|ID)$|#$|번호$")
EXACT = 1e-5  # the share of the target's variance that rounding may leave unexplained


def is_whole(column: pd.Series) -> bool:
    return bool(column.dtype.kind == "f" and not np.any(column.to_numpy() % 1 > 0))


def uselessness(column: pd.Series) -> str:
    """Why no model could learn from this column, if none could."""
    if column.count() == 0:
        return "it is empty"
    if column.nunique(dropna=False) == 1:
        return "it has the same value in every row"
    if column.dtype.kind == "O" and column.nunique() > max(7, len(column) / 2):
        return "an identifier or free text: most rows have a value of their own"
    return ""


def is_serial(column: pd.Series) -> bool:
    """Whether each row has a whole number of its own, and they count up or are called an id."""
    if not is_whole(column) or column.nunique() < max(8, 0.95 * len(column)):
        return False
    return bool(column.max() - column.min() < 2 * len(column) or ID_NAME.search(str(column.name)))


def wild_values(column: pd.Series) -> list[float]:
    """Up to three values at either end that lie five widths of the other values beyond them."""
    values = np.unique(column.dropna())
    for low, high in sorted(np.ndindex(4, 4), key=sum, reverse=True):
        rest, ends = values[low : len(values) - high], [*values[:low], *values[::-1][:high]]
        if len(values) >= 5 + low + high:
            reach = 5 * (rest[-1] - rest[0])
            if all(value < rest[0] - reach or value > rest[-1] + reach for value in ends):
                return ends
    return []


def find_leaks(evidence: Evidence) -> dict[str, str]:
    """The columns that give the target away by themselves, each with how it does."""
    X, y = evidence.X.iloc[evidence.sample], evidence.y.iloc[evidence.sample]
    # These shares match an accuracy of about 0.98, and an R² of 0.98.
    share, ranks = (0.92, 0.999) if evidence.classify else (0.98, 0.99)
    leaks = {}
    for name, column in X.items():
        if evidence.alone[name] >= share or rank_agreement(column, y) >= ranks:
            leaks[name] = "alone predicts the target almost perfectly"
        elif evidence.classify and is_filled_for_one_class(column, y):
            leaks[name] = "is filled for one class only"
    return leaks


def rank_agreement(column: pd.Series, y: pd.Series) -> float:
    """1 if sorting by the column sorts the target. On a few rows, this sees what bins cannot."""
    if column.dtype.kind == "O" or column.isna().any() or min(column.nunique(), y.nunique()) < 2:
        return 0.0
    x, ranks = column.rank().to_numpy(), y.rank().to_numpy()
    found = np.corrcoef(ranks, x)[0, 1]
    perfect = [np.arange(len(y)), np.sort(x if found > 0 else -x)]  # without ties, and with its own
    return float(abs(found) / np.corrcoef([np.sort(ranks), *perfect])[0, 1:].max())


def is_filled_for_one_class(column: pd.Series, y: pd.Series) -> bool:
    """As a cancellation date is. It may also be empty for one class only."""
    for side in (y[column.notna()], y[column.isna()]):
        if len(side):
            label = side.mode()[0]
            others_by_luck = len(side) * np.mean(y != label)
            pure = others_by_luck >= 10 and np.sum(side != label) <= 0.02 * others_by_luck
            if pure and len(side) >= 0.3 * np.sum(y == label):
                return True
    return False


def exact_formula(numbers: pd.DataFrame, y: pd.Series) -> list[str]:
    """Columns whose weighted sum, or product of powers, is the target. None of them is spare."""
    step = next((10.0**-digits for digits in range(4) if np.allclose(y, y.round(digits), 0)), 0.0)
    rounding = min(step**2 / 10 / max(y.var(), 1e-300), 0.005)  # what rounding y may account for
    if found := exact_sum(numbers, y, EXACT + rounding):
        return found
    positive = numbers.where(numbers > 0)[y > 0]
    positive = positive.loc[:, positive.count() > 0.8 * len(positive)]
    return exact_sum(np.log(positive), np.log(y[y > 0]), EXACT)


def without_typos(X: pd.DataFrame, y: pd.Series) -> pd.Index:
    """The rows, less the few that a line through the others misses most."""
    for _ in range(3):
        basis = np.linalg.qr(np.column_stack([np.ones(len(X)), X - X.mean()]))[0]
        own_pull = np.sum(basis**2, axis=1)
        misses = (y - basis @ (basis.T @ y)).abs() / np.maximum(1 - own_pull, 1e-9)
        y = y.drop(misses.nlargest(1 + len(y) // 100).index)
        X = X.loc[y.index]
    return y.index


def exact_sum(numbers: pd.DataFrame, y: pd.Series, tolerance: float) -> list[str]:
    names = list(numbers.count().sort_values(ascending=False, kind="stable").index)
    complete = numbers[names].notna().cummin(axis=1).sum()
    names = [name for n, name in enumerate(names) if complete[name] >= n + 15]  # else any y fits
    if not names:
        return []
    X = numbers[names].dropna()
    rows = without_typos(X, y[X.index])
    X, y = X.loc[rows], y[rows]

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
