"""The training loop of lesson 01, compiled. Set NUMBA_DISABLE_JIT=1 to step through it.

An ordinary fit has one neuron. A sweep trains many on each row of data, each with its own rate
and penalties. Softmax has one for each class.
"""

import math
from typing import NamedTuple

import numpy as np

from trainwell.jit import Array, compiled, fetch_ahead, inlined

SQUARED_ERROR, LOG_LOSS, CROSS_ENTROPY = range(3)


class Neurons(NamedTuple):
    """Each array has one entry for each neuron."""

    w: Array
    b: Array
    l1: Array
    l2: Array
    l1_owed: Array  # all the L1 pull that a weight could have received so far
    l1_paid: Array  # the pull that each weight did receive


@inlined
def forward(X: Array, row: int, w: Array, b: Array, z: Array) -> None:
    """Each neuron's weighted sum: z = w . x + b."""
    for neuron in range(len(w)):
        total = 0.0
        for feature in range(w.shape[1]):
            total += w[neuron, feature] * X[row, feature]
        z[neuron] = total + b[neuron]


@inlined
def sigmoid(z: float) -> float:
    small = math.exp(-abs(z))  # at most 1, so it cannot overflow
    return (1.0 if z >= 0 else small) / (1.0 + small)


@inlined
def log_sum_exp(z: Array) -> float:
    largest, total = z[0], 0.0
    for neuron in range(len(z)):
        largest = max(largest, z[neuron])
    for neuron in range(len(z)):
        total += math.exp(z[neuron] - largest)
    return float(largest + math.log(total))


@inlined
def backward(loss: int, z: Array, y: float, errors: Array, slot: int) -> None:
    """Each neuron's error: the slope of this row's loss with respect to z."""
    log_total = log_sum_exp(z) if loss == CROSS_ENTROPY else 0.0
    for neuron in range(len(z)):
        if loss == SQUARED_ERROR:
            errors[slot, neuron] = 2 * (z[neuron] - y)
        elif loss == LOG_LOSS:
            errors[slot, neuron] = sigmoid(z[neuron]) - y
        else:
            errors[slot, neuron] = math.exp(z[neuron] - log_total) - (neuron == y)


@inlined
def row_loss(loss: int, z: Array, y: float) -> float:
    """One model's loss on one row."""
    if loss == SQUARED_ERROR:
        return float((z[0] - y) ** 2)
    if loss == LOG_LOSS:
        return float(max(z[0], 0.0) - y * z[0] + math.log(1.0 + math.exp(-abs(z[0]))))
    return float(log_sum_exp(z) - z[int(y)])


@inlined
def update(X: Array, row: int, w: Array, b: Array, neuron: int, step: float, keep: float) -> None:
    """Move downhill. The L2 penalty keeps only a share of each weight, and spares the intercept."""
    for feature in range(w.shape[1]):
        w[neuron, feature] = keep * w[neuron, feature] - step * X[row, feature]
    b[neuron] -= step


@inlined
def soft_threshold(w: Array, neuron: int, owed: float, paid: Array) -> None:
    """Pull each weight towards zero by the L1 penalty that it still owes, but never past zero.

    This is the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009). With nothing paid
    before, it is the plain soft-thresholding of lesson 05.
    """
    for feature in range(w.shape[1]):
        unpenalized = w[neuron, feature] + paid[neuron, feature]
        paid[neuron, feature] = min(max(unpenalized, -owed), owed)
        w[neuron, feature] = unpenalized - paid[neuron, feature]


@inlined
def record(w: Array, b: Array, path: Array, step: int) -> None:
    for neuron in range(len(w)):
        for feature in range(w.shape[1]):
            path[step, neuron, feature] = w[neuron, feature]
        path[step, neuron, -1] = b[neuron]


@compiled
def train(
    X: Array,
    y: Array,
    loss: int,
    batch_size: int,
    orders: Array,
    rates: Array,
    neurons: Neurons,
    path: Array,
) -> Array:
    """Run one epoch for each order of the rows. Return each epoch's mean loss."""
    w, b, l1, l2, l1_owed, l1_paid = neurons
    z, errors = np.empty(len(w)), np.empty((batch_size, len(w)))
    total_loss, step = np.zeros(len(orders)), 0
    for epoch in range(len(orders)):
        order, rate = orders[epoch], rates[epoch]
        if batch_size == len(X):  # an exact gradient needs no memory of the penalties paid before
            l1_owed.fill(0.0)
            l1_paid.fill(0.0)
        for start in range(0, len(X), batch_size):
            size = min(batch_size, len(X) - start)
            for slot in range(size):
                fetch_ahead(X, y, order, start + slot)
                row = order[start + slot]
                forward(X, row, w, b, z)
                backward(loss, z, y[row], errors, slot)
                total_loss[epoch] += row_loss(loss, z, y[row])
            for neuron in range(len(w)):
                keep, share = 1 - rate[neuron] * l2[neuron], rate[neuron] / size
                for slot in range(size):
                    update(X, order[start + slot], w, b, neuron, share * errors[slot, neuron], keep)
                    keep = 1.0  # the penalty counts once a step, not once a row
                if l1[neuron] > 0:
                    l1_owed[neuron] += rate[neuron] * l1[neuron]
                    soft_threshold(w, neuron, l1_owed[neuron], l1_paid)
            if len(path):
                record(w, b, path, step)
            step += 1
    return total_loss / len(X)


@compiled
def mean_loss(X: Array, y: Array, loss: int, w: Array, b: Array) -> float:
    z, total_loss = np.empty(len(w)), 0.0
    for row in range(len(X)):
        forward(X, row, w, b, z)
        total_loss += row_loss(loss, z, y[row])
    return total_loss / len(X)
