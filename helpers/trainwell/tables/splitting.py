"""Splits that respect classes, groups, time and repeated rows."""

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit

from trainwell.tables.names import TableError, listing
from trainwell.tables.problem import Problem
from trainwell.tables.structure import FEWEST

Split = tuple[np.ndarray, np.ndarray]
# More than this would cost time, and hardly change the choice of a penalty.
FOLD_ROWS, FOLD_WORK = 40_000, 10_000_000  # rows; rows x columns x classes


def deal(problem: Problem, rows: np.ndarray, seed: int) -> list[Split]:
    """Up to five splits of `rows`. Whole groups, or whole moments in time, are dealt."""
    units, unit_of = np.unique(problem.units[rows], return_inverse=True)
    if len(units) < 3:
        return []
    if problem.time:  # the rows are cut in fifths, and each cut moves back to where its time began
        moments = np.sort(unit_of)
        cuts = sorted({moments[held[0]] for _, held in TimeSeriesSplit(4).split(moments)} - {0})
        ends = zip(cuts, [*cuts[1:], len(units)], strict=False)
        return [(rows[unit_of < a], rows[(a <= unit_of) & (unit_of < b)]) for a, b in ends]
    if problem.classes:  # a group counts for the rarest class in it
        y = problem.y[rows]
        rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))
        strata = pd.Series(rarity[y]).groupby(unit_of).min()
        k = int(np.clip(strata.value_counts().min(), 2, 5))
        lonely = strata.map(strata.value_counts()) < k
        splitter = StratifiedKFold(k, shuffle=True, random_state=seed)
        splits = splitter.split(units, strata.mask(lonely, strata.mode()[0]))
    else:
        splits = KFold(min(5, len(units)), shuffle=True, random_state=seed).split(units)
    dealt = []
    for train_units, held_units in splits:
        train, held = rows[np.isin(unit_of, train_units)], rows[np.isin(unit_of, held_units)]
        dealt.append((train, held[~np.isin(problem.copies[held], problem.copies[train])]))
    return dealt


def absent(problem: Problem, rows: np.ndarray) -> list[object]:
    present = set(problem.y[rows])
    return [label for code, label in enumerate(problem.classes) if code not in present]


def hold_out(problem: Problem, seed: int) -> Split:
    """The row numbers to learn from, and those of the test set: about a fifth, or the latest."""
    rows = np.flatnonzero(problem.units >= 0) if problem.time else np.arange(len(problem.y))
    if len(np.unique(problem.units[rows])) < FEWEST or not (splits := deal(problem, rows, seed)):
        column = problem.time or problem.group
        kind = f"values of '{column}'" if column else "rows"
        raise TableError(f"A test set and folds need at least {FEWEST} different {kind}.")
    train, test = splits[-1]
    if missing := absent(problem, train):
        raise TableError(
            f"The class {listing(missing)} is too rare to split: with groups, times and repeated "
            "rows kept together, none of it is left to learn from."
        )
    if len(np.unique(problem.y[test])) < 2:
        raise TableError("The test rows all have the same target, so no score could be given.")
    return train, test


def can_be_split(problem: Problem) -> bool:
    try:
        make_folds(problem, hold_out(problem, seed=0)[0], seed=0)
    except TableError:
        return False
    return True


def make_folds(problem: Problem, train: np.ndarray, seed: int) -> list[Split]:
    """Folds of the training rows, or of a sample of a great many, with rare classes kept whole."""
    most = min(
        FOLD_ROWS, max(5000, FOLD_WORK // len(problem.features) // max(len(problem.classes), 1))
    )
    if len(train) > most:
        y = problem.y[train]
        chance = np.maximum(most / len(train), 150 / np.bincount(y)[y] if problem.classes else 0)
        train = train[np.random.default_rng(seed).random(len(train)) < chance]
    folds = [
        (fit, val)
        for fit, val in deal(problem, train, seed)
        if len(val) and len(fit) >= 5 and not absent(problem, fit)
    ]
    if not folds:
        raise TableError("A class is too rare to split into folds, so merge or remove it.")
    return folds
