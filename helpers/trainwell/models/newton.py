"""Newton's steps, for valleys so nearly level that their slope says nothing of their depth.

Columns that nearly repeat each other make such valleys (lesson 07). No lesson depends on this file.
"""

import numpy as np
from scipy.special import expit, softmax

from trainwell.models.lbfgs import Objective, Point, measure, step_from
from trainwell.models.losses import LOG_LOSS, SQUARED_ERROR, weighted_sums


def has_level_valley(X: np.ndarray, variance: np.ndarray, l2: float, wildest: np.ndarray) -> bool:
    """Whether some mixture of the standardized columns hardly varies, judged on a few rows."""
    varies = np.isfinite(variance)
    if np.count_nonzero(varies) >= len(X):  # then the line can pass through every row
        return False
    ordinary = X[: 2 * X.shape[1] + 50]  # they may be enough, or else this errs towards yes
    rows = np.vstack([ordinary / np.sqrt(len(ordinary)), wildest / np.sqrt(len(X))])
    rows = rows[:, varies] / np.sqrt(variance[varies])
    try:
        np.linalg.cholesky(rows.T @ rows + np.diag(l2 / variance[varies] - 1e-3))
    except np.linalg.LinAlgError:
        return True
    return False


def settle(
    objective: Objective,
    here: Point,
    rounding: np.ndarray,
    enough: float,
    few_wrong: float,
    steps: int,
) -> tuple[Point, bool]:
    """Step until one promises less than `enough`. Return the point, and whether it got there."""
    for _ in range(steps):
        if here.wrong <= few_wrong:
            return here, True
        direction = newtons_direction(objective, here, rounding)
        if -here.slope @ direction < enough:
            return here, True
        for shortened in 0.5 ** np.arange(40):
            there = measure(objective, step_from(here, shortened * direction, objective.l1))
            if there.value < here.value:
                break
        else:
            break
        here = there
    return here, False


def newtons_direction(objective: Objective, here: Point, rounding: np.ndarray) -> np.ndarray:
    """The way to the bottom of each neuron's own bowl.

    A mixture of columns that varies no more than their `rounding` errors do is an exact repeat.
    """
    X, _, loss, _, l2 = objective
    theta, slope = (vector.reshape(-1, X.shape[1] + 1) for vector in (here.theta, here.slope))
    z = weighted_sums(X, theta[:, :-1].copy(), theta[:, -1].copy())
    bends = np.full(z.shape, 2.0)
    if loss != SQUARED_ERROR:
        p = expit(z) if loss == LOG_LOSS else softmax(z, axis=1)
        bends = p * (1 - p)
    direction = np.zeros(theta.shape)
    for k, bend in enumerate(bends.T):
        free = (theta[k] != 0) | (slope[k] != 0)  # the others rest in a corner of the L1 penalty
        rows = np.column_stack([X, np.ones(len(X))])[:, free]
        rows *= np.sqrt(bend / len(X))[:, np.newaxis]
        # The curvature is R'R. Multiplied out, it would lose the very digits that matter here.
        R = np.vstack([np.linalg.qr(rows, mode="r"), np.diag(np.sqrt(l2[: len(free)][free]))])
        scale = np.linalg.norm(R, axis=0) + 1e-150
        _, widths, axes = np.linalg.svd(R / scale, full_matrices=False)
        real = widths > 1e-13 + rounding[free] @ np.abs(axes.T / scale[:, np.newaxis]) * np.sqrt(
            bend.mean()
        )
        axes = axes[real] / scale / widths[real, np.newaxis]
        direction[k, free] = -axes.T @ (axes @ slope[k, free])
    return direction.ravel()
