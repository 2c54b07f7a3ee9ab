"""The training loop of lesson 01, compiled. Set NUMBA_DISABLE_JIT=1 to step through it.

Start at `train`. For each row, it takes the lesson's steps:

    z = x @ w + b                        forward
    error = sigmoid(z) - y               backward, in losses.py
    w = w - learning_rate * error * x    update
    b = b - learning_rate * error

On a first reading there is one table, one neuron, one row in a batch, and no penalty: so each
loop over neurons or over a batch runs once, `l1` and `l2` are 0, and `pace` is 1. The rest is for
later lessons: penalties (05), many models on many tables at once (06), batches (08), and a neuron
for each class (09).
"""

from typing import NamedTuple

import numpy as np

from trainwell.models.compiling import compiled, fetch_ahead, inlined
from trainwell.models.losses import backward, dot, row_loss


class Neurons(NamedTuple):
    """Each array has one entry for each neuron. A model's neurons are next to each other."""

    w: np.ndarray  # a row of weights, one for each feature
    b: np.ndarray  # the intercept
    # A first reading can skip the rest.
    table: np.ndarray  # which table of X it learns from
    paces: np.ndarray  # each weight's multiple of the rate; no columns, unless the rate is "auto"
    l1: np.ndarray
    l2: np.ndarray
    l1_owed: np.ndarray  # all the L1 pull that a weight could have received so far
    l1_paid: np.ndarray  # the pull that each weight did receive


class Diary(NamedTuple):
    """What `train` notes down as it goes. An empty array asks for no notes."""

    losses: np.ndarray  # for each epoch and model, the sum of the losses that its rows met
    path: np.ndarray  # for each step and neuron, the weights and then the intercept


@compiled
def train(
    X: np.ndarray,  # tables x rows x features; a plain fit has one table
    y: np.ndarray,  # rows x models; a plain fit has one model
    loss: int,  # which loss: SQUARED_ERROR, LOG_LOSS or CROSS_ENTROPY
    neurons: Neurons,
    orders: np.ndarray,  # for each epoch, the order of the rows
    rates: np.ndarray,  # for each epoch, each neuron's learning rate
    batch_size: int,
    diary: Diary,
) -> None:
    z = np.empty(len(neurons.w))
    errors = np.empty((batch_size, len(neurons.w)))
    step, has_l1 = 0, neurons.l1.any()
    for epoch in range(len(orders)):
        order = orders[epoch]
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            for place in range(len(batch)):
                row = batch[place]
                fetch_ahead(X[0], y, order, start + place)  # for speed alone
                forward(X, row, neurons, z)
                backward(loss, z, y[row], errors[place])
                note_losses(loss, z, y[row], diary.losses, epoch)
            update(X, batch, errors, rates[epoch], neurons)
            if has_l1:
                soft_threshold(rates[epoch], neurons, batch_size == len(order))
            note_weights(neurons, diary.path, step)
            step += 1


@inlined
def forward(X: np.ndarray, row: int, neurons: Neurons, z: np.ndarray) -> None:
    """Write each neuron's weighted sum, x @ w + b, into z."""
    for neuron in range(len(z)):
        x = X[neurons.table[neuron], row]
        z[neuron] = dot(x, neurons.w[neuron]) + neurons.b[neuron]


@inlined
def update(
    X: np.ndarray, batch: np.ndarray, errors: np.ndarray, rates: np.ndarray, neurons: Neurons
) -> None:
    """Step against the batch's mean gradient, and against the L2 penalty's (lesson 05)."""
    share = 1 / len(batch)
    for place in range(len(batch)):
        for neuron in range(len(rates)):
            x = X[neurons.table[neuron], batch[place]]
            w, rate = neurons.w[neuron], rates[neuron]
            error = share * errors[place, neuron]
            l2 = neurons.l2[neuron] if place == 0 else 0.0  # once a step, not once a row
            for j in range(len(w)):
                its_rate = rate * pace(neurons, neuron, j)
                w[j] = (1 - its_rate * l2) * w[j] - its_rate * error * x[j]
            neurons.b[neuron] -= rate * error


@inlined
def soft_threshold(rates: np.ndarray, neurons: Neurons, full_batch: bool) -> None:
    """Pull each weight towards zero by the L1 penalty that it still owes, but never past zero.

    This is the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009). The full batch has no
    noise to remember, and there it is the plain soft-thresholding of lesson 05.
    """
    for neuron in range(len(rates)):
        if neurons.l1[neuron] == 0:
            continue
        w, paid = neurons.w[neuron], neurons.l1_paid[neuron]
        if full_batch:
            neurons.l1_owed[neuron] = 0.0
            paid.fill(0.0)
        neurons.l1_owed[neuron] += rates[neuron] * neurons.l1[neuron]
        for j in range(len(w)):
            owed = neurons.l1_owed[neuron] * pace(neurons, neuron, j)
            unpenalized = w[j] + paid[j]
            paid[j] = min(max(unpenalized, -owed), owed)
            w[j] = unpenalized - paid[j]


@inlined
def pace(neurons: Neurons, neuron: int, j: int) -> float:
    """1, except that the rate "auto" gives each weight a pace that suits its column."""
    return float(neurons.paces[neuron, j]) if neurons.paces.size else 1.0


@inlined
def note_losses(loss: int, z: np.ndarray, y: np.ndarray, losses: np.ndarray, epoch: int) -> None:
    if epoch < len(losses):
        size = len(z) // len(y)
        for model in range(len(y)):
            losses[epoch, model] += row_loss(loss, z[model * size : (model + 1) * size], y[model])


@inlined
def note_weights(neurons: Neurons, path: np.ndarray, step: int) -> None:
    if step < len(path):
        for neuron in range(len(neurons.w)):
            for j in range(neurons.w.shape[1]):
                path[step, neuron, j] = neurons.w[neuron, j]
            path[step, neuron, -1] = neurons.b[neuron]
