"""Find how the rows hang together: in time, in groups, as copies, or under codes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from trainwell.tables.evidence import Evidence, Experiment, clear_gain, codes_of, skill
from trainwell.tables.screening import ID_NAME, is_whole

FEWEST = 6  # groups or times from which a test set and folds can be made
NOTICEABLE = 0.02  # a share of explained variance
SUSPECTS = 8  # the columns that get an experiment
# Years; a workbook's days since 1900; months such as 202401; seconds since 1970.
DATE_RANGES = [(1700, 2100), (29_000, 55_000), (190_001, 210_012), (9e8, 2.2e9)]


class Grouping(NamedTuple):
    name: str
    is_likely: bool  # that new rows will come from new groups


def could_be_dates(column: pd.Series) -> bool:
    return is_whole(column) and any(a <= column.min() <= column.max() <= b for a, b in DATE_RANGES)


def is_clock(dates: pd.Series) -> bool:
    """Whether the rows were recorded on these dates: in their order, or at a steady beat."""
    steps = np.diff(dates.dropna())
    counts = dates.value_counts().sort_index()
    gaps = np.diff(counts.index)
    in_order = max(np.mean(steps >= 0), np.mean(steps <= 0)) > 0.9
    even_gaps = np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.15) > 0.7
    return bool(in_order or (even_gaps and np.mean(counts == counts.mode()[0]) > 0.8))


def order_matters(evidence: Evidence, name: str) -> bool:
    """Whether rows are easier to predict when their neighbours in time have been seen."""
    trial = Experiment(evidence, codes_of(evidence.X[name], bins=min(20, len(evidence.X) // 4)))
    among_neighbours = trial.misses(trial.shuffled, [], knows_code=True)
    return clear_gain(trial.misses(trial.grouped, []), among_neighbours) > NOTICEABLE / 2


def could_name_groups(column: pd.Series) -> bool:
    """Text or whole numbers that repeat, in most rows, with no value in half of them."""
    if column.dtype.kind != "O" and not is_whole(column):
        return False
    sizes = column.value_counts()
    repeats = FEWEST <= len(sizes) < 0.95 * sizes.sum()
    return bool(repeats and sizes.sum() > 0.8 * len(column) and sizes.max() < len(column) / 2)


def find_groupings(evidence: Evidence, names: list[str]) -> list[Grouping]:
    """Of `names`, the columns whose known values score better than new ones. Likely ones first."""
    X = evidence.X
    strength = evidence.by_value([name for name in names if could_name_groups(X[name])])
    suspects = strength[strength > NOTICEABLE][:SUSPECTS].index
    found = []
    for name in (n for n in strength.index if n in suspects or ID_NAME.search(n)):
        trial, is_text = Experiment(evidence, codes_of(X[name])), X[name].dtype.kind == "O"
        without = [name] if is_text else []  # a number may be a quantity
        known = trial.misses(trial.shuffled, without, knows_code=True)
        new = trial.misses(trial.grouped, without)
        gain = clear_gain(new, known)
        if ID_NAME.search(name):
            found.append((True, gain, name))
        elif gain > 0.05 and (
            is_text or not trial.is_smooth(trial.misses(trial.shuffled, without))
        ):
            are_small = X[name].count() < 10 * X[name].nunique()
            score_collapses = skill(new) < skill(known) / 2
            found.append(
                (are_small or (score_collapses and trial.others_reveal_code(name)), gain, name)
            )
    return [Grouping(name, bool(likely)) for likely, _, name in sorted(found, reverse=True)]


def find_categories(evidence: Evidence, names: list[str], folds: np.ndarray) -> dict[str, bool]:
    """The whole numbers that predict clearly better as categories, and whether their order counts.

    `folds` gives each row's fold. Or an age would win, by recognizing a patient.
    """
    names = [n for n in names if is_whole(evidence.X[n]) and evidence.X[n].nunique() > 2]
    strength, found = evidence.by_value(names), {}
    for name in strength[strength > NOTICEABLE][: 3 * SUSPECTS].index:
        trial = Experiment(evidence, codes_of(evidence.X[name]))
        as_number = trial.misses(folds[trial.rows], [])
        as_category = trial.misses(folds[trial.rows], [name], knows_code=True)
        if clear_gain(as_number, as_category) > NOTICEABLE:
            found[name] = trial.is_smooth(as_number)
    return found


def find_copies(X: pd.DataFrame, y: pd.Series) -> np.ndarray:
    """A number for each row, which its copies share.

    Rows of categories and whole numbers also agree by coincidence, as answers to a questionnaire
    do. Then there are few kinds of row, or their targets often differ.
    """
    if X.columns.empty:
        return np.arange(len(X))
    patterns = pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    alike = y.groupby(patterns).agg(["size", "nunique"])
    differ = (alike["nunique"][alike["size"] > 1] > 1).mean() > 0.25
    discrete = all(column.dtype.kind == "O" or is_whole(column) for _, column in X.items())
    few_kinds = len(alike) < 50 and (differ or X.nunique().max() <= 5)
    return np.arange(len(X)) if few_kinds or (discrete and differ) else np.asarray(patterns)
