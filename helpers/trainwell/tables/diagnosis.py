"""Put a study's numbers into words, and into report.json. The thresholds are rough choices."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from trainwell.tables.names import listing
from trainwell.tables.reading import Table
from trainwell.tables.screening import wild_values
from trainwell.tables.study import Study


@dataclass(frozen=True, kw_only=True)
class Outcome:
    study: Study
    l2: float
    curve: pd.DataFrame  # the learning curve, which ends at the validation score
    reference_score: float
    y_hat: np.ndarray
    interval: tuple[float, float] | None
    baseline_score: float

    @property
    def validation_score(self) -> float:
        return float(self.curve["validation"].iloc[-1])

    @property
    def y_test(self) -> np.ndarray:
        return np.asarray(self.study.problem.y[self.study.test])

    @property
    def test_score(self) -> float:
        return self.study.score(self.y_test, self.y_hat)

    @property
    def chance(self) -> float:
        """What guessing scores in validation."""
        classes = self.study.problem.classes
        return 1 / len(classes) if classes else 0.0

    @property
    def is_success(self) -> bool:
        """Both scores must show it. An R² must also be above 0, however bad the baseline is."""
        floor = max(self.baseline_score, 0.0)
        validated = self.validation_score > self.chance
        clear = self.interval is not None and self.interval[0] > floor
        return clear and validated and not self.study.exact_columns


def diagnose(outcome: Outcome) -> list[str]:
    if outcome.study.exact_columns:
        return ["There is no diagnosis: the target can be calculated from other columns. Drop one."]
    return [*verdict(outcome), *test_against_validation(outcome), *what_to_try(outcome)]


def verdict(outcome: Outcome) -> Iterator[str]:
    study, score, baseline = outcome.study, outcome.test_score, outcome.baseline_score
    if outcome.is_success:
        yield f"The model beats the baseline, with {score:.2f} against {baseline:z.2f}."
    elif score < 0:
        yield f"The model fails: its R² of {score:z.2f} is no better than guessing the test mean."
    elif outcome.interval is None:
        yield f"The model scores {score:.2f}, and the baseline {baseline:z.2f}, which may be luck."
    else:
        yield f"The model does not clearly beat guessing: {score:.2f} against {baseline:z.2f}."
    if not study.problem.classes:
        error = np.abs(outcome.y_test - outcome.y_hat).mean()
        guessing = np.abs(outcome.y_test - study.problem.y[study.train].mean()).mean()
        yield (
            f"On average it misses '{study.problem.target}' by {round_off(error)}, in that "
            f"column's unit. The baseline misses by {round_off(guessing)}."
        )
    if score > 0.98:
        yield "A score this high is rare. Check that every feature is known before the target."
    if outcome.interval is None:
        units = {"shuffled": "rows", "group": "groups", "time": "times"}[study.problem.split]
        yield f"The test set has too few {units} for an interval, so the score is rough."
    elif outcome.interval[1] - outcome.interval[0] > 0.2 or len(study.test) < 30:
        yield f"The interval is wide, so on {len(study.test):,} test rows the score is rough."


def round_off(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def test_against_validation(outcome: Outcome) -> Iterator[str]:
    problem, validation = outcome.study.problem, outcome.validation_score
    low, high = outcome.interval or (outcome.test_score, outcome.test_score)
    if validation < outcome.chance and outcome.test_score < outcome.chance + 0.1:
        yield f"The validation score, {validation:z.2f}, shows no skill either."
    elif abs(outcome.test_score - validation) < 0.1 or low <= validation <= high:
        yield f"The validation score, {validation:z.2f}, agrees with that, as far as luck allows."
    elif outcome.test_score > validation:
        yield f"The validation score is only {validation:z.2f}, so these test rows may be easy."
    else:
        cause = {
            "time": "the data has drifted, and the past is a poor guide to the latest rows",
            "group": "the test groups differ from the others",
            "shuffled": "a few test rows may be unlike any training row",
        }[problem.split]
        yield f"That is well below the validation score of {validation:z.2f}: {cause}."
    if problem.time and (moved := drifted_columns(outcome.study)):
        yield f"In the test rows, {listing(moved, 5)} drifted by over a standard deviation."
    if not problem.classes:
        misses = np.sort((outcome.y_test - outcome.y_hat) ** 2)[::-1]
        few = 1 + len(misses) // 100
        if wild := wild_values(problem.rows[problem.target]):
            yield f"The target has wild values, such as {wild[0]:.10g}, which sway every score."
        elif len(misses) >= 20 and misses[:few].sum() > misses.sum() / 2:
            yield f"Over half the squared error is in {few} test row(s). Are they wild?"


def drifted_columns(study: Study) -> list[str]:
    problem = study.problem
    columns = problem.X[[name for name in problem.numbers if name != problem.time]]
    if not problem.classes:
        columns = columns.assign(**{problem.target: problem.y})
    before, after = columns.iloc[study.train], columns.iloc[study.test]
    shift = (after.mean() - before.mean()).abs() / before.std()
    return list(shift[shift > 1].sort_values(ascending=False).index)


def what_to_try(outcome: Outcome) -> Iterator[str]:
    training, validation = outcome.curve["training"].iloc[-1], outcome.validation_score
    if training - max(validation, outcome.chance) > 0.05:
        gap = f"It scores {training:.2f} on the rows that it learned from"
        if outcome.study.problem.split == "shuffled":
            yield f"{gap}, so it overfits. Try more rows, or fewer features."
        else:
            yield f"{gap}, but part of that does not carry over to other groups or times."
    boosting = f"Gradient boosting scores {outcome.reference_score:z.2f} on the same folds"
    if outcome.reference_score > max(validation, outcome.chance) + 0.02:
        yield f"{boosting}, so a more flexible model would help."
    else:
        yield f"{boosting}, so nothing here calls for a more flexible model."
    gain = validation - outcome.curve["validation"].iloc[-2]
    yield f"The last doubling of the rows changed the validation score by {gain:+z.2f}."


def make_report(data: Table, outcome: Outcome) -> dict[str, Any]:
    study, problem = outcome.study, outcome.study.problem
    return {
        "warnings": data.warnings + study.warnings,
        "other_readings": [reading._asdict() for reading in study.other_readings],
        "task": problem.task,
        "target": problem.target,
        "n_rows": len(data.rows),
        "split": problem.split,
        "metric": study.score.metric,
        "test_score": outcome.test_score,
        "test_interval": outcome.interval,
        "baseline_score": outcome.baseline_score,
        "validation_score": outcome.validation_score,
        "reference_score": outcome.reference_score,
        "exact_columns": study.exact_columns,
        "dropped_columns": study.dropped,
        "categories": problem.categories,
        "l2": outcome.l2,
        "diagnosis": diagnose(outcome),
        "notes": data.remarks + study.notes,
        "read_with": data.how,
    }
