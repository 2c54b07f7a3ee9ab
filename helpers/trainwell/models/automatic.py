"""learning_rate="auto": the same loop, made to reach the answer whatever the units.

It centres the columns, and gives each weight a rate that suits its own column. That does what
standardizing does (lesson 03), and leaves the weights and their penalties in the user's units.
Correlated columns still leave a narrow valley (lesson 08), so the last epoch ends with full-batch
steps that can follow one.
"""

import math
from typing import NamedTuple

import numpy as np

from trainwell.models.compiling import aligned_zeros, compiled
from trainwell.models.descent import Fit, Plan, Task, batch_size_of, descend
from trainwell.models.lbfgs import Objective, walk
from trainwell.models.losses import CROSS_ENTROPY, LOG_LOSS, SQUARED_ERROR, mean_loss
from trainwell.models.newton import has_level_valley, settle
from trainwell.models.settings import Settings
from trainwell.models.shuffling import Shuffler

# The most that each loss can curve as z changes.
CURVATURE = {SQUARED_ERROR: 2.0, LOG_LOSS: 0.25, CROSS_ENTROPY: 0.5}
SAMPLE = 200  # rows enough to find the middle of a column
STEPS_TO_ARRIVE = 32  # an epoch of more full-length steps than this would only add noise
PASSES_AN_EPOCH = 10  # the most full-batch passes that the finish may take, for each epoch
NEARLY_FLAT = 1e-4  # the steepest slope that needs no warning
WORTH_A_STEP = 1e-4  # of the baseline's loss
STINT = 10**9  # multiplications between two chances to interrupt


class Survey(NamedTuple):
    """What one table looks like. Each array but the last has one entry a column."""

    centre: np.ndarray
    variance: np.ndarray  # about the centre; infinite for a constant column, so that it never moves
    usual_spread: np.ndarray  # as if there were no wild values
    rounding: np.ndarray  # the error with which its values were stored
    norms: np.ndarray  # each row's sum of squares, once standardized
    y_centre: float
    baseline: float  # the loss of a model that ignores the features


def fit_automatically(task: Task, team: list[Settings]) -> list[Fit]:
    """Train each model on each table."""
    with np.errstate(over="ignore", invalid="ignore"):  # the survey refuses what overflows
        task, surveys = centre_and_survey(task, team[0])
        plans = [plan for k, one in enumerate(surveys) for plan in make_plans(task, k, one, team)]
        fits = descend(task, plans, shuffler=None)
        for fit, plan in zip(fits, plans, strict=True):
            survey = surveys[plan.table]
            finish_last_epoch(task, plan, survey, fit)
            fit.b = fit.b + survey.y_centre - fit.w @ survey.centre
            fit.path[..., -1] += survey.y_centre - fit.path[..., :-1] @ survey.centre
    return fits


def centre_and_survey(task: Task, settings: Settings) -> tuple[Task, list[Survey]]:
    """Copy the rows, centred and shuffled. One shuffle is enough, and quickest to read through."""
    places = np.arange(task.X.shape[1], dtype=np.uint32)
    if batch_size_of(settings, len(places)) < len(places):
        Shuffler(settings.random_state).shuffle(places[np.newaxis])
    X, y = aligned_zeros(*task.X.shape), np.empty(task.y.shape)
    y[:, places] = task.y

    sample = np.sort(task.X[:, :: 1 + task.X.shape[1] // SAMPLE], axis=1).astype(float)
    low, high = sample[:, sample.shape[1] // 4], sample[:, -1 - sample.shape[1] // 4]
    centres = np.clip(sample.mean(axis=1), low, high)  # one wild value could drag a mean far away
    surveys = []
    for k, (table, centre, quartile_gap) in enumerate(zip(X, centres, high - low, strict=True)):
        spread = copy_centred(task.X[k], centre, places, table)
        check_squares(spread, table, "X")
        precision = np.finfo(task.X.dtype).eps
        only_rounding = spread < 4 * precision * np.abs(centre)
        spread[only_rounding] = table[:, only_rounding] = 0.0
        y_centre, baseline = fit_constant(y[k], task.loss)
        usual = spread
        if task.loss != SQUARED_ERROR:  # a classifier can learn to ignore a wild row; a line cannot
            usual = np.minimum(usual_distance(sample[k] - centre, quartile_gap), spread)
        rounding = precision * (np.abs(centre) + usual)
        variance = np.where(spread > 0, spread**2, np.inf)
        surveys.append(
            Survey(
                centre=centre,
                variance=variance,
                usual_spread=usual,
                rounding=rounding,
                norms=squared_norms(table, 1 / variance),
                y_centre=y_centre,
                baseline=baseline,
            )
        )

    y -= [[survey.y_centre] for survey in surveys]
    validation = task.validation
    if validation:
        validation = validation[0] - centres[0], validation[1] - surveys[0].y_centre
    return task._replace(X=X, y=y, validation=validation), surveys


def usual_distance(sample: np.ndarray, quartile_gap: np.ndarray) -> np.ndarray:
    """In a column that is mostly one value, the distance to the nearest other."""
    nearest = np.abs(sample).min(axis=0, initial=np.inf, where=sample != 0)
    return np.where(quartile_gap > 0, quartile_gap, nearest)


@compiled
def copy_centred(
    X: np.ndarray, centre: np.ndarray, places: np.ndarray, to: np.ndarray
) -> np.ndarray:
    """Write each row, less the centre, at its new place. Return each column's spread."""
    squares = np.zeros(len(centre))
    for row in range(len(X)):
        new = to[places[row]]
        for j in range(len(centre)):
            new[j] = X[row, j] - centre[j]
            squares[j] += new[j] * new[j]
    for j in range(len(centre)):
        squares[j] = math.sqrt(squares[j] / len(X))
    return squares


def check_squares(spread: np.ndarray, columns: np.ndarray, name: str) -> None:
    if not np.all(spread < 1e140) or columns[:, spread < 1e-140].any():
        raise ValueError(
            f"{name} has values too large or too small to square. Change their unit, so that they "
            "vary by between 1e-140 and 1e140."
        )


def fit_constant(y: np.ndarray, loss: int) -> tuple[float, float]:
    """What to subtract from the targets, and the loss of the best constant prediction."""
    if loss == SQUARED_ERROR:
        check_squares(y.std(keepdims=True), y[:, np.newaxis] - y.mean(), "y")
        return float(y.mean()), float(y.var())
    shares = np.bincount(y.astype(int)) / len(y)
    return 0.0, float(-shares @ np.log(shares))


def make_plans(task: Task, table: int, survey: Survey, team: list[Settings]) -> list[Plan]:
    X, first = task.X[table], team[0]
    variance, varies = survey.variance, np.isfinite(survey.variance)
    rate = safe_rate(survey.norms, batch_size_of(first, len(X))) / CURVATURE[task.loss]
    rates = np.full(first.epochs, rate)
    if batch_size_of(first, len(X)) < len(X):  # noisy steps hover unless they fade (lesson 08)
        rates *= np.linspace(1, 0, first.epochs, endpoint=False) ** 2
    start = np.zeros(len(variance))
    if first.init == "ones" and len(X) > np.count_nonzero(varies):  # or they could not be unlearned
        # Less than one, on a column so large that it would drown the others.
        start = np.minimum(varies, 3 * np.sqrt(survey.baseline / variance))
    plans = []
    for one in team:
        paces = 1 / (variance + rate * one.l2)
        plans.append(Plan(settings=one, table=table, start=start, paces=paces, rates=rates))
    return plans


def safe_rate(norms: np.ndarray, batch_size: int) -> float:
    """A rate at which no batch can overshoot, for standardized columns and a curvature of 1."""
    smallest_batch = len(norms) % batch_size or batch_size
    steepest = np.partition(norms, -smallest_batch)[-smallest_batch:].mean()
    return float(1 / (steepest + len(norms) / batch_size / STEPS_TO_ARRIVE))


@compiled
def squared_norms(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    norms = np.empty(len(X))
    for row in range(len(X)):
        total = 1.0  # the intercept's input
        for j in range(len(weights)):
            total += weights[j] * X[row, j] * X[row, j]
        norms[row] = total
    return norms


def finish_last_epoch(task: Task, plan: Plan, survey: Survey, fit: Fit) -> None:
    w, b, arrived = go_to_the_bottom(task, plan, survey, fit)
    if task.validation:
        val_loss = mean_loss(*task.validation, task.loss, w, b)
        if plan.settings.patience is not None and not val_loss < fit.val_loss.min():
            return  # stopping early did better
        fit.val_loss[-1] = val_loss
    fit.w, fit.b, fit.out_of_epochs = w, b, not arrived
    fit.path[-1:, :, :-1], fit.path[-1:, :, -1] = w, b


def go_to_the_bottom(
    task: Task, plan: Plan, survey: Survey, fit: Fit
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Return better weights and intercepts, and whether they are as good as the best."""
    settings, X, y = plan.settings, task.X[plan.table], task.y[plan.table]
    theta = np.column_stack([fit.w, fit.b])
    is_weight = np.ones(theta.shape)
    is_weight[:, -1] = 0
    l1, l2 = float(settings.l1) * is_weight, float(settings.l2) * is_weight
    objective = Objective(X, y, task.loss, l1.ravel(), l2.ravel())

    # Slopes are judged as if the columns were standardized, and the baseline's loss were 1.
    unit = np.sqrt((np.append(survey.usual_spread, 1) ** 2 + l2) * survey.baseline).ravel()
    digits = min(2.5 + settings.epochs / 18, 8)  # more epochs buy more of them
    flat = 10**-digits * unit
    # With L2, no valley is nearly level, so a gentle slope cannot lead far.
    flat = np.maximum(flat, NEARLY_FLAT * np.sqrt(settings.l2 * survey.baseline).clip(max=unit))
    # With no penalty, the last few wrong rows are won by weights that grow without end.
    few_wrong = -1.0
    if task.loss != SQUARED_ERROR and settings.l1 == settings.l2 == 0:
        minority = len(y) - np.bincount(y.astype(int)).max()
        few_wrong = min(0.015 * len(y), 0.04 * minority)

    passes, stint = PASSES_AN_EPOCH * settings.epochs, max(30, STINT // X.size // len(theta))
    theta = theta.ravel()
    for done in range(0, passes, stint):
        point, arrived = walk(objective, theta, flat, few_wrong, min(stint, passes - done))
        theta = point.theta
        if arrived:
            break
    arrived = arrived or bool(np.all(np.abs(point.slope) <= NEARLY_FLAT * unit))

    enough, wildest = WORTH_A_STEP * survey.baseline, X[survey.norms.argmax()]
    may_lead_far = point.slope @ point.slope >= enough * settings.l2  # L2 curves every valley
    if may_lead_far and has_level_valley(X, survey.variance, float(settings.l2), wildest):
        rounding = np.append(survey.rounding, 0.0)
        point, arrived = settle(objective, point, rounding, enough, few_wrong, settings.epochs)
    theta = point.theta.reshape(len(fit.w), -1)
    nearly_perfect = point.value < 0.01 * survey.baseline
    return theta[:, :-1].copy(), theta[:, -1].copy(), bool(arrived or nearly_perfect)
