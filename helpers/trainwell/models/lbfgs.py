"""Full-batch steps that learn the shape of a valley from how its gradient has changed.

The method is L-BFGS, with the rule of Andrew and Gao (2007) for an L1 penalty. SciPy's has no L1,
and on a small table would take longer than all the epochs before it. No lesson depends on how
this file works. In it, a model is one vector, theta: each neuron's weights, then its intercept.
"""

import math
from typing import NamedTuple

import numpy as np

from trainwell.models.compiling import compiled, inlined
from trainwell.models.losses import SQUARED_ERROR, backward, dot, row_loss

MEMORY = 100  # how many moves are remembered


class Objective(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    loss: int
    l1: np.ndarray  # one strength for each entry of theta; 0 for an intercept
    l2: np.ndarray


class Point(NamedTuple):
    """The objective at one theta."""

    theta: np.ndarray
    value: float
    gradient: np.ndarray  # of all but the L1 penalty, which has a corner
    slope: np.ndarray  # of the whole objective
    curvature: np.ndarray  # roughly, along each entry of theta
    wrong: int  # the rows whose own class gets a probability under one half


@compiled
def walk(
    objective: Objective, theta: np.ndarray, flat: np.ndarray, few_wrong: float, passes: int
) -> tuple[Point, bool]:
    """Go down until every slope is under `flat`. Return the point, and whether it got there."""
    moves, changes = np.empty((MEMORY, len(theta))), np.empty((MEMORY, len(theta)))
    here, steps = measure(objective, theta), np.intp(0)  # a plain 0 would be compiled twice
    while here.wrong > few_wrong and not is_flat(here.slope, flat):
        direction = choose_direction(here, moves, changes, int(steps))
        there = here
        # Shorten the step until it really goes down, or promises too little for a float to show.
        while not there.value < here.value and -dot(here.slope, direction) > 1e-15 * here.value:
            if passes == 0:
                return here, False
            there = measure(objective, step_from(here, direction, objective.l1))
            passes -= 1
            for j in range(len(theta)):
                direction[j] /= 4
        if not there.value < here.value:
            if steps == 0:  # not even straight downhill leads lower
                return here, True
            there = here
        move, change = moves[steps % MEMORY], changes[steps % MEMORY]
        for j in range(len(theta)):
            move[j] = there.theta[j] - here.theta[j]
            change[j] = there.gradient[j] - here.gradient[j]
        here = there
        steps = steps + 1 if dot(move, change) > 0 else np.intp(0)  # or forget all, and start again
    return here, True


@compiled
def measure(objective: Objective, theta: np.ndarray) -> Point:
    """One pass over the rows."""
    X, y, loss, l1, l2 = objective
    width = X.shape[1] + 1
    z, errors = np.zeros(len(theta) // width), np.zeros(len(theta) // width)
    gradient, slope, curvature = np.zeros(len(theta)), np.zeros(len(theta)), np.zeros(len(theta))
    value, wrong, share, bends = 0.0, 0, 1 / len(X), np.zeros(width)
    for row in range(len(X)):
        x = X[row]
        for k in range(len(z)):
            z[k] = dot(x, theta[k * width :]) + theta[k * width + len(x)]
        backward(loss, z, y[row : row + 1], errors)
        its_loss = row_loss(loss, z, y[row])
        value += share * its_loss
        wrong += its_loss > math.log(2)
        bend = 2.0
        if loss != SQUARED_ERROR:  # p (1 - p), but not so near 0 that a wrong row invites a leap
            miss = max(abs(errors[0] if len(z) == 1 else errors[int(y[row])]), 1e-30)
            bend = miss * max(1 - miss, 0.01)
        for k in range(len(z)):
            add_to(gradient[k * width :], share * errors[k], x)
            gradient[k * width + len(x)] += share * errors[k]
        for j in range(len(x)):
            bends[j] += share * bend * x[j] * x[j]
        bends[len(x)] += share * bend
    for j in range(len(theta)):
        value += l1[j] * abs(theta[j]) + l2[j] * theta[j] * theta[j] / 2
        gradient[j] += l2[j] * theta[j]
        curvature[j] = bends[j % width] + l2[j] if bends[j % width] > 0 else math.inf
        if theta[j] != 0:
            slope[j] = gradient[j] + math.copysign(l1[j], theta[j])
        else:  # a weight at zero stays there, unless the loss is steeper than the penalty
            slope[j] = gradient[j] - min(max(gradient[j], -l1[j]), l1[j])
    return Point(theta, value, gradient, slope, curvature, wrong)


@compiled
def choose_direction(here: Point, moves: np.ndarray, changes: np.ndarray, steps: int) -> np.ndarray:
    """Downhill, corrected by how each remembered move changed the gradient."""
    direction, shares = np.zeros(len(here.theta)), np.zeros(MEMORY)
    add_to(direction, -1.0, here.slope)
    oldest, stretch = max(steps - MEMORY, 0), 1.0
    for step in range(steps - 1, oldest - 1, -1):
        move, change = moves[step % MEMORY], changes[step % MEMORY]
        shares[step % MEMORY] = dot(move, direction) / dot(move, change)
        add_to(direction, -shares[step % MEMORY], change)
        if step == steps - 1:  # the last move shows by how much the rough curvatures are off
            expected = 0.0
            for j in range(len(change)):
                expected += change[j] / here.curvature[j] * change[j]
            stretch = dot(move, change) / expected
    for j in range(len(direction)):
        direction[j] *= stretch / here.curvature[j]
    for step in range(oldest, steps):
        move, change = moves[step % MEMORY], changes[step % MEMORY]
        add_to(direction, shares[step % MEMORY] - dot(change, direction) / dot(move, change), move)
    return direction


@compiled
def step_from(here: Point, direction: np.ndarray, l1: np.ndarray) -> np.ndarray:
    """theta + direction, except that an L1 penalty stops a weight at zero."""
    theta = np.zeros(len(direction))
    for j in range(len(theta)):
        side = here.theta[j] if here.theta[j] != 0 else -here.slope[j]
        moved = here.theta[j] + direction[j]
        if l1[j] == 0 or moved * side > 0:
            theta[j] = moved
    return theta


@inlined
def add_to(total: np.ndarray, factor: float, values: np.ndarray) -> None:
    for j in range(len(values)):
        total[j] += factor * values[j]


@inlined
def is_flat(slope: np.ndarray, flat: np.ndarray) -> bool:
    steep = 0
    for j in range(len(slope)):
        steep += abs(slope[j]) > flat[j]
    return steep == 0
