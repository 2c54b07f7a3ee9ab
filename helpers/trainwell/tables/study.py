"""From a table to a study: one honest reading of it, its split, and the other readings' scores."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from trainwell.tables.doubts import Reading, describe_leaks, score_other_readings
from trainwell.tables.framing import Choices, Framing
from trainwell.tables.names import TableError, find_column, find_columns, folded, listing
from trainwell.tables.problem import Problem
from trainwell.tables.scoring import Scorer, validation_score
from trainwell.tables.splitting import Split, hold_out, make_folds
from trainwell.tables.target import read_target, usable_rows

LARGEST = 1e100  # so that squares and their sums can be held


@dataclass(frozen=True, kw_only=True)
class Study:
    problem: Problem
    train: np.ndarray
    test: np.ndarray
    folds: list[Split]
    score: Scorer
    dropped: dict[str, str]
    exact_columns: list[str]
    other_readings: list[Reading]
    warnings: list[str]
    notes: list[str]


def study_table(
    rows: pd.DataFrame,
    target: str,
    *,
    task: str = "",
    drop: str = "",
    keep: str = "",
    categories: str = "",
    group_column: str = "",
    time_column: str = "",
    seed: int = 0,
) -> Study:
    """Decide what to predict from what, and seal the test rows. The parameters are lesson 12's."""
    target, notes = find_column(target, rows, "target"), list[str]()
    choices = read_choices(rows, target, drop, keep, categories, group_column, time_column)
    rows = usable_rows(rows, target, notes)
    sizes = rows.drop(columns=choices.drop).select_dtypes("number").abs().max()
    if too_large := list(sizes.index[sizes > LARGEST]):
        raise TableError(
            f"{listing(too_large)} has values over the limit of {LARGEST:g}, so mend them, use a "
            "larger unit, or take the logarithm."
        )
    task, y, classes = read_target(rows[target], folded(task), notes)
    everything = Problem(
        rows=rows,
        target=target,
        task=task,
        classes=classes,
        y=y.to_numpy(),
        features=[name for name in rows if name not in (target, *choices.drop)],
        copies=np.arange(len(rows)),
    )
    framing = Framing(everything, choices)
    train, test = hold_out(framing.problem, seed)
    framing.choose_categories(train)

    @cache
    def validate(reading: Problem) -> float:
        """On the headline's training rows, so that no reading meets a test row."""
        return validation_score(Scorer(reading, train), make_folds(reading, train, seed))

    framing.follow_trend(validate)
    problem, exact = framing.problem, framing.exact_columns()
    folds = make_folds(problem, train, seed)
    readings, questions = score_other_readings(framing, validate)
    warnings = [*questions, *framing.warnings]
    if kept := [name for name in framing.leaks if name in problem.features]:
        warnings.insert(
            0, f"{describe_leaks(framing, kept)} It is kept, and the score rests on it."
        )
    if exact:
        warnings.insert(
            0,
            f"{listing(exact)} together give '{target}' exactly, as parts give a total, so the "
            "score is arithmetic and not prediction. Which of them would you not know in advance? "
            "Name it in drop, and run again.",
        )
    return Study(
        problem=problem,
        train=train,
        test=test,
        folds=folds,
        score=Scorer(problem, train),
        dropped=framing.dropped,
        exact_columns=exact,
        other_readings=readings,
        warnings=warnings,
        notes=[*notes, *framing.notes, *describe_split(problem)],
    )


def read_choices(
    rows: pd.DataFrame, target: str, drop: str, keep: str, categories: str, group: str, time: str
) -> Choices:
    def is_none(text: str) -> bool:
        return folded(text) == "none" and "none" not in map(folded, rows)

    def one(text: str, parameter: str) -> str | None:
        if not text:
            return None
        return "" if is_none(text) else find_column(text, rows, parameter)

    named = [] if is_none(categories) else find_columns(categories, rows, "categories")
    choices = Choices(
        drop=find_columns(drop, rows, "drop"),
        keep=find_columns(keep, rows, "keep"),
        categories=named if categories else None,
        group=one(group, "group_column"),
        time=one(time, "time_column"),
    )
    if target in (*choices.drop, choices.group, choices.time):
        raise TableError(f"'{target}' is the target, so it cannot be dropped or used to split.")
    if both := [name for name in choices.drop if name in choices.keep]:
        raise TableError(f"{listing(both)} cannot be in both drop and keep.")
    if choices.time in choices.drop:
        raise TableError(f"'{choices.time}' is the time column, so take it out of drop.")
    if choices.time and rows[choices.time].dtype.kind not in "fM":
        raise TableError(f"time_column '{time}' must hold dates or numbers, and it holds text.")
    return choices


def describe_split(problem: Problem) -> list[str]:
    notes = []
    if problem.time:
        notes.append(
            f"Every split trains on earlier values of '{problem.time}', and checks on later ones."
        )
        if gaps := problem.rows[problem.time].isna().sum():
            notes.append(f"{gaps:,} row(s) have no '{problem.time}', and were left out.")
        return notes
    if problem.group:
        notes.append(f"Rows with the same '{problem.group}' stay on one side of every split.")
    if repeats := len(problem.copies) - len(np.unique(problem.copies)):
        notes.append(f"{repeats:,} row(s) repeat another row's features. No split parts them.")
    return notes
