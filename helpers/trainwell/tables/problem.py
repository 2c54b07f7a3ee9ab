"""From a table to a problem: the target, the task, and the columns that may be used."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from trainwell.tables import screening
from trainwell.tables.names import TableError, find_column, find_columns, folded, listing
from trainwell.tables.target import read_target, usable_rows

LEAK = "a likely leak: alone, it predicts the target almost perfectly"


@dataclass(kw_only=True)
class Problem:
    """For classes, `y` holds places in `classes`. Rows with one `fingerprint` are repeats."""

    target: str
    task: str
    X: pd.DataFrame
    y: np.ndarray
    classes: list[object]
    fingerprint: np.ndarray
    groups: np.ndarray
    times: np.ndarray | None
    dropped: dict[str, str]
    exact_columns: list[str]
    warnings: list[str]
    notes: list[str]

    @staticmethod
    def features(rows: pd.DataFrame) -> pd.DataFrame:
        """Numbers and text only: a date becomes the days since 1970."""
        days = (rows.select_dtypes("datetime") - pd.Timestamp(0)) / pd.Timedelta(days=1)
        return rows.assign(**{name: days[name] for name in days})


def frame_problem(
    rows: pd.DataFrame,
    target: str,
    task: str = "",
    drop: str = "",
    keep: str = "",
    group_column: str = "",
    time_column: str = "",
) -> Problem:
    """Decide what to predict from what. Screening sees all the rows, but only ever removes."""
    target = find_column(target, rows, "target")
    kept = find_columns(keep, rows, "keep")
    dropped = dict.fromkeys(find_columns(drop, rows, "drop"), "you asked to drop it")
    group = group_column and find_column(group_column, rows, "group_column")
    time = time_column and find_column(time_column, rows, "time_column")
    dropped |= {
        name: f"it is the {role} column"
        for role, name in [("group", group), ("time", time)]
        if name and name not in kept
    }
    if target in (*dropped, group, time):
        raise TableError(f"'{target}' is the target, so it cannot be dropped or used to split.")

    notes: list[str] = []
    rows = usable_rows(rows, target, time, notes)
    task, y, classes = read_target(rows[target], folded(task), notes)
    X = Problem.features(rows.drop(columns=[target, *dropped]))

    useless = screening.useless_columns(rows, list(X.columns.difference(kept, sort=False)))
    X, dropped = X.drop(columns=list(useless)), dropped | useless
    if not (group or time):
        names = [name for name, reason in useless.items() if reason == screening.NAMED_ID]
        group = screening.likeliest_group(rows[names], y, bool(classes))

    judged = y if few_patterns(X, y) else y[~X.duplicated()]  # a copy would predict its twin
    sample = screening.sample_of(judged if len(judged) >= 10 else y, bool(classes))
    leaks = [n for n in X if screening.gives_target_away(X[n][sample], y[sample], bool(classes))]
    warnings = [describe_leak(name, target, name in kept) for name in leaks]
    dropped |= {name: LEAK for name in leaks if name not in kept}
    X = X.drop(columns=list(dropped), errors="ignore")
    if X.columns.empty:
        reasons = "; ".join(f"'{name}': {reason}" for name, reason in dropped.items())
        cure = f"({reasons}), so name one in keep" if dropped else "(if it has more, set separator)"
        raise TableError(f"The table has no column left to predict '{target}' from {cure}.")

    exact = screening.exact_formula(X.loc[sample].select_dtypes("number"), rows[target][sample])
    exact = [] if set(exact) <= set(kept) else exact
    if exact:
        warnings.insert(0, describe_formula(exact, target))

    fingerprint = np.arange(len(X)) if few_patterns(X, y) else patterns(X)
    if repeats := len(X) - len(np.unique(fingerprint)):
        notes.append(f"{repeats:,} rows repeat another row's features. No split parts them.")
    groups, times = fingerprint, None
    if time:
        notes.append(f"Every split trains on earlier values of '{time}', and checks on later ones.")
        times = rows[time].rank(method="dense").to_numpy()
    elif group:
        notes.append(f"Rows with the same '{group}' stay on one side of every split.")
        codes = pd.factorize(rows[group])[0]
        groups = np.where(codes < 0, -1 - fingerprint, codes)  # rows with no group stand alone
    return Problem(
        target=target,
        task=task,
        X=X,
        y=y.to_numpy(),
        classes=classes,
        fingerprint=fingerprint,
        groups=groups,
        times=times,
        dropped=dropped,
        exact_columns=exact,
        warnings=warnings,
        notes=notes,
    )


def describe_leak(name: str, target: str, kept: bool) -> str:
    finding = f"'{name}' alone predicts '{target}' almost perfectly"
    if kept:
        return f"{finding}. It is kept, as you asked, and the score rests on it."
    return (
        f"{finding}, so it was left out as a likely leak. If you would really know it before the "
        "target, name it in keep; if it marks groups, in group_column."
    )


def describe_formula(names: list[str], target: str) -> str:
    return (
        f"{listing(names)} together give '{target}' exactly, as parts give a total, so the score "
        "is arithmetic and not prediction. Which of them would you not know in advance? Name it "
        "in drop, and run again."
    )


def patterns(X: pd.DataFrame) -> np.ndarray:
    return np.asarray(pd.factorize(pd.util.hash_pandas_object(X, index=False))[0])


def few_patterns(X: pd.DataFrame, y: pd.Series) -> bool:
    """Whether rows agree by coincidence, as answers to a short questionnaire do."""
    if X.columns.empty:
        return True
    outcomes = y.groupby(patterns(X)).nunique()
    return bool(len(outcomes) < 50 and ((outcomes > 1).mean() > 0.25 or X.nunique().max() <= 5))
