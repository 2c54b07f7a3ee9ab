"""Splits that respect classes, groups, time and repeated rows."""

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit

from trainwell.tables.names import TableError, listing
from trainwell.tables.problem import Problem

Split = tuple[np.ndarray, np.ndarray]
FOLD_ROWS = 40_000  # more rows than this would cost time and hardly change the choice of a penalty


def deal(problem: Problem, rows: np.ndarray, seed: int) -> list[Split]:
    """Up to five splits of `rows`. Whole groups, or whole moments in time, are dealt."""
    keys = problem.groups if problem.times is None else problem.times
    units, unit_of = np.unique(keys[rows], return_inverse=True)
    if len(units) < (6 if problem.times is None else 8):
        kind = "groups or different rows" if problem.times is None else "different times"
        raise TableError(f"The table has too few {kind} to make a test set and folds from.")
    if problem.times is not None:
        splits = TimeSeriesSplit(4).split(units)
    elif problem.classes:  # a group counts for the rarest class in it
        y = problem.y[rows]
        rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))
        strata = pd.Series(rarity[y]).groupby(unit_of).min()
        k = int(np.clip(strata.value_counts().min(), 2, 5))
        lonely = strata.map(strata.value_counts()) < k
        splits = StratifiedKFold(k, shuffle=True, random_state=seed).split(
            units, strata.mask(lonely, strata.mode()[0])
        )
    else:
        splits = KFold(5, shuffle=True, random_state=seed).split(units)
    dealt = []
    for train_units, held_units in splits:
        train, held = rows[np.isin(unit_of, train_units)], rows[np.isin(unit_of, held_units)]
        dealt.append((train, held[~np.isin(problem.fingerprint[held], problem.fingerprint[train])]))
    return dealt


def absent(problem: Problem, rows: np.ndarray) -> list[object]:
    present = set(problem.y[rows])
    return [label for code, label in enumerate(problem.classes) if code not in present]


def hold_out(problem: Problem, seed: int) -> Split:
    """The row numbers to learn from, and those of the test set: about a fifth, or the latest."""
    train, test = deal(problem, np.arange(len(problem.y)), seed)[-1]
    if missing := absent(problem, train) + absent(problem, test):
        raise TableError(
            f"The class {listing(missing)} is too rare to split: with groups, times and repeated "
            "rows kept together, it does not reach both the training and the test rows."
        )
    if len(np.unique(problem.y[test])) < 2:
        raise TableError(
            "The test rows, less any repeats of training rows, do not have two different targets."
        )
    return train, test


def make_folds(problem: Problem, train: np.ndarray, seed: int) -> list[Split]:
    """Folds of the training rows, or of a sample of a great many, with rare classes kept whole."""
    if len(train) > FOLD_ROWS:
        y = problem.y[train]
        chance = np.maximum(
            FOLD_ROWS / len(train), 500 / np.bincount(y)[y] if problem.classes else 0
        )
        train = train[np.random.default_rng(seed).random(len(train)) < chance]
    folds = [
        (fit, val)
        for fit, val in deal(problem, train, seed)
        if len(val) and len(fit) >= 5 and not absent(problem, fit)
    ]
    if not folds:
        raise TableError("A class is too rare to split into folds, so merge or remove it.")
    return folds
