"""From a table to a problem: the target, the task, and the columns that may be used."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from trainwell.jit import Array
from trainwell.tables import screening
from trainwell.tables.names import TableError, find_column, find_columns, folded, listing

MIN_ROWS, MIN_CLASS_ROWS, MAX_CLASSES = 20, 5, 30


@dataclass
class Problem:
    """For classes, `y` holds places in `classes`. Rows with one `fingerprint` are repeats."""

    target: str
    task: str
    X: pd.DataFrame
    y: Array
    classes: list[object]
    fingerprint: Array
    groups: Array
    times: Array | None
    dropped: dict[str, str]
    exact_columns: list[str]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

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

    distinct = rows.loc[~rows.duplicated()]
    for name in X.columns.difference(kept, sort=False):
        if reason := screening.uselessness(distinct[name]):
            dropped[name] = reason
            repeated = distinct[name].nunique() < 0.95 * distinct[name].count()
            if (
                not (group or time)
                and repeated
                and screening.ID_NAME.search(name)
                and "identifier" in reason
            ):
                group = name
    X = X.drop(columns=list(dropped), errors="ignore")

    warnings = []
    judged = y if few_patterns(X, y) else y[~X.duplicated()]  # a copy would predict its twin
    sample = screening.sample_of(judged if len(judged) >= 10 else y, bool(classes))
    for name in X:
        if screening.gives_target_away(X[name][sample], y[sample], bool(classes)):
            finding = f"'{name}' alone predicts '{target}' almost perfectly"
            if name in kept:
                warnings.append(f"{finding}. It is kept, as you asked, and the score rests on it.")
                continue
            dropped[name] = "a likely leak: alone, it predicts the target almost perfectly"
            warnings.append(
                f"{finding}, so it was left out as a likely leak. If you would really know it "
                "before the target, name it in keep; if it marks groups, in group_column."
            )
    X = X.drop(columns=list(dropped), errors="ignore")
    if X.columns.empty:
        reasons = "; ".join(f"'{name}': {reason}" for name, reason in dropped.items())
        cure = f"({reasons}), so name one in keep" if dropped else "(if it has more, set separator)"
        raise TableError(f"The table has no column left to predict '{target}' from {cure}.")

    exact = []
    if rows[target].dtype.kind == "f":
        exact = screening.exact_formula(X.loc[sample].select_dtypes("number"), rows[target][sample])
    if exact and not set(exact) <= set(kept):
        warnings.insert(
            0,
            f"{listing(exact)} together give '{target}' exactly, as parts give a total, so the "
            "score is arithmetic and not prediction. Which of them would you not know in advance? "
            "Name it in drop, and run again.",
        )
    else:
        exact = []

    fingerprint = np.arange(len(X)) if few_patterns(X, y) else patterns(X)
    if repeats := len(X) - len(np.unique(fingerprint)):
        notes.append(f"{repeats:,} rows repeat another row's features. No split parts them.")
    if time:
        notes.append(f"Every split trains on earlier values of '{time}', and checks on later ones.")
    elif group:
        notes.append(f"Rows with the same '{group}' stay on one side of every split.")
    groups = rows.groupby(group, dropna=False).ngroup().to_numpy() if group else fingerprint
    times = rows[time].rank(method="dense").to_numpy() if time else None
    return Problem(
        target,
        task,
        X,
        y.to_numpy(),
        classes,
        fingerprint,
        groups,
        times,
        dropped,
        exact,
        warnings,
        notes,
    )


def patterns(X: pd.DataFrame) -> Array:
    return np.asarray(pd.factorize(pd.util.hash_pandas_object(X, index=False))[0])


def few_patterns(X: pd.DataFrame, y: pd.Series) -> bool:
    """Whether rows agree by coincidence, as answers to a short questionnaire do."""
    if X.columns.empty:
        return True
    outcomes = y.groupby(patterns(X)).nunique()
    return bool(len(outcomes) < 50 and (outcomes > 1).mean() > 0.25)


def usable_rows(rows: pd.DataFrame, target: str, time: str, notes: list[str]) -> pd.DataFrame:
    if time and rows[time].dtype.kind not in "fM":
        raise TableError(f"time_column '{time}' must hold dates or numbers, and it holds text.")
    for name in filter(None, [target, time]):
        if gaps := rows[name].isna().sum():
            notes.append(f"{gaps:,} rows have no '{name}', and were left out.")
            rows = rows[rows[name].notna()]
    if len(rows) < MIN_ROWS:
        raise TableError(f"Only {len(rows)} rows have a '{target}', and at least {MIN_ROWS} must.")
    y = rows[target]
    if y.dtype.kind == "f" and y.iloc[-1] > y[:-1].max() and np.isclose(y[:-1].sum(), y.iloc[-1]):
        notes.append("The last row is the total of the others, and was left out.")
        rows = rows[:-1]
    return rows.reset_index(drop=True)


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
    regress = task == "regression" or (not task and numeric and len(counts) > (10 if whole else 2))
    if not task:
        other = "classification" if regress else "regression"
        advice = f" Set task to {other} if that is wrong." * (
            numeric and len(counts) <= MAX_CLASSES
        )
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
            f"{', or set task to regression' * numeric}."
        )
    codes = pd.Series(counts.index.get_indexer(y))
    return "binary" if len(counts) == 2 else "multiclass", codes, classes
