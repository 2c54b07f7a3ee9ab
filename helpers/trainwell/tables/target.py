"""Which rows have a target to learn from, and what kind of target it is."""

import numpy as np
import pandas as pd

from trainwell.tables.names import TableError, listing
from trainwell.tables.screening import wild_values

MIN_ROWS, MIN_CLASS_ROWS, MAX_CLASSES = 20, 5, 30
SUMMARY = r"(?i)((grand |sub-? ?)?totals?|sum|average|mean|[합소총]? ?계|총합|평균|전국|전체):?"


def usable_rows(rows: pd.DataFrame, target: str, notes: list[str]) -> pd.DataFrame:
    if rows[target].nunique() == 1 and rows[target].isna().any():
        raise TableError(
            f"'{target}' has only one class and blanks, which count as missing, so if a blank "
            "means no, fill it in."
        )
    if gaps := rows[target].isna().sum():
        notes.append(f"Rows with no '{target}' were left out: {gaps:,} of them.")
        rows = rows[rows[target].notna()]
    for value in wild_values(rows[target]) if rows[target].dtype.kind == "f" else []:
        if set(f"{abs(value):.0f}") == {"9"}:  # as -999 is: a code for "not measured"
            coded = rows[target] == value
            notes.append(
                f"{coded.sum():,} row(s) had {value:.0f} as '{target}', and were left out."
            )
            rows = rows[~coded]
    if len(rows) < MIN_ROWS:
        raise TableError(f"Only {len(rows)} rows have a '{target}', and at least {MIN_ROWS} must.")
    return without_summaries(rows, target, notes).reset_index(drop=True)


def without_summaries(rows: pd.DataFrame, target: str, notes: list[str]) -> pd.DataFrame:
    """Totals and averages are not observations, and their size would swamp the real rows."""
    for name in [name for name in rows if name != target and rows[name].dtype.kind == "O"]:
        values = pd.Series(rows[name].dropna().unique(), dtype=str)
        for label in values[values.str.fullmatch(SUMMARY)]:
            marked, sizes = rows[name] == label, rows.select_dtypes("number").abs()
            # A category may be called Total too, but then its rows are of ordinary size.
            large = sizes[marked].median() > 2 * sizes[~marked].quantile(0.75) + 1
            if marked.sum() == 1 or (marked.mean() < 0.34 and large.any()):
                notes.append(f"{marked.sum()} row(s) marked {listing([label])} were left out.")
                rows = rows[~marked]
    y = rows[target]
    if y.dtype.kind == "f" and y.nunique() > 10:
        for place in (y.index[0], y.index[-1]):
            others = y.drop(place)
            slack = 0.01 if y[place] > 3 * others.max() else 1e-9  # a small total could be luck
            if y[place] != 0 and np.isclose(others.sum(), y[place], rtol=slack):
                notes.append("One row is the total of the others, and was left out.")
                return rows.drop(place)
    return rows


def read_target(y: pd.Series, task: str, notes: list[str]) -> tuple[str, pd.Series, list[object]]:
    """The task, the targets as numbers, and the classes (none, for regression)."""
    if task not in ("", "regression", "classification", "binary", "multiclass"):
        raise TableError(f"task must be regression or classification, and it is '{task}'.")
    counts, numeric = y.value_counts().sort_index(), y.dtype.kind == "f"
    whole = numeric and (y % 1 == 0).all()
    classes = [int(label) if whole else label for label in counts.index]
    if len(counts) == 1:
        raise TableError(
            f"'{y.name}' has only one class, '{classes[0]}', so nothing can be learned."
        )
    if y.dtype.kind == "M" or (task == "regression" and not numeric):
        raise TableError(f"'{y.name}' holds values such as '{y[0]}', and regression needs numbers.")
    most_classes = 10 if whole and counts.min() >= MIN_CLASS_ROWS else 2  # a count has rare values
    regress = task == "regression" or (not task and numeric and len(counts) > most_classes)
    if not task:
        other = "classification" if regress else "regression"
        could_be_either = numeric and len(counts) <= MAX_CLASSES
        advice = f" Set task to {other} if that is wrong." if could_be_either else ""
        notes.append(
            f"'{y.name}' has {len(counts):,} different values, so it is treated as "
            f"{'a quantity' if regress else 'classes'}.{advice}"
        )
    if regress:
        return "regression", y, []
    if len(counts) > MAX_CLASSES:
        raise TableError(f"'{y.name}' has {len(counts):,} classes, and the limit is {MAX_CLASSES}.")
    if counts.min() < MIN_CLASS_ROWS:
        raise TableError(
            f"The class '{classes[counts.argmin()]}' of '{y.name}' is too rare to split, with "
            f"{counts.min()} of the {MIN_CLASS_ROWS} rows needed, so merge or remove it"
            f"{', or set task to regression' if numeric else ''}."
        )
    codes = pd.Series(counts.index.get_indexer(y))
    return "binary" if len(counts) == 2 else "multiclass", codes, classes
