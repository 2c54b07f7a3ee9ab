"""The three losses, and their slopes. `z` holds each neuron's weighted sum for one row."""

import math

import numpy as np

from trainwell.models.compiling import compiled, inlined

SQUARED_ERROR, LOG_LOSS, CROSS_ENTROPY = range(3)


def choose_loss(classes: np.ndarray | None) -> tuple[int, int]:
    """The loss that suits these classes, and the number of neurons that it needs."""
    if classes is None:
        return SQUARED_ERROR, 1
    if len(classes) == 2:
        return LOG_LOSS, 1
    return CROSS_ENTROPY, len(classes)


@inlined
def dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@inlined
def sigmoid(z: float) -> float:
    return float(1 / (1 + np.exp(-z)))  # if this overflows, the answer is 0, which is right


@inlined
def largest(z: np.ndarray) -> float:
    found = z[0]
    for k in range(1, len(z)):
        found = max(found, z[k])
    return float(found)


@inlined
def softmax(z: np.ndarray, p: np.ndarray) -> None:
    """Write each class's probability into p (lesson 09)."""
    shift, total = largest(z), 0.0  # the shift changes no probability, and prevents overflow
    for k in range(len(z)):
        p[k] = math.exp(z[k] - shift)
        total += p[k]
    for k in range(len(z)):
        p[k] /= total


@inlined
def backward(loss: int, z: np.ndarray, y: np.ndarray, errors: np.ndarray) -> None:
    """Write each neuron's error: the slope of the loss against its z. y has a target a model."""
    if loss == SQUARED_ERROR:
        for model in range(len(y)):
            errors[model] = 2 * (z[model] - y[model])
    elif loss == LOG_LOSS:
        for model in range(len(y)):
            errors[model] = sigmoid(z[model]) - y[model]
    else:
        n_classes = len(z) // len(y)
        for model in range(len(y)):
            first, last = model * n_classes, (model + 1) * n_classes
            softmax(z[first:last], errors[first:last])
            errors[first + int(y[model])] -= 1


@inlined
def row_loss(loss: int, z: np.ndarray, y: float) -> float:
    """One model's loss on one row."""
    if loss == SQUARED_ERROR:
        return float((z[0] - y) ** 2)
    if loss == LOG_LOSS:
        return float(max(z[0], 0.0) - y * z[0] + math.log(1.0 + math.exp(-abs(z[0]))))
    shift, total = largest(z), 0.0
    for k in range(len(z)):
        total += math.exp(z[k] - shift)
    return float(shift + math.log(total) - z[int(y)])


@compiled
def weighted_sums(X: np.ndarray, w: np.ndarray, b: np.ndarray) -> np.ndarray:
    """X @ w.T + b. NumPy's own product would start threads that get in the way of a sweep's."""
    z = np.empty((len(X), len(w)))
    for row in range(len(X)):
        for neuron in range(len(w)):
            z[row, neuron] = dot(X[row], w[neuron]) + b[neuron]
    return z


@compiled
def mean_loss(X: np.ndarray, y: np.ndarray, loss: int, w: np.ndarray, b: np.ndarray) -> float:
    z, total = weighted_sums(X, w, b), 0.0
    for row in range(len(X)):
        total += row_loss(loss, z[row], y[row])
    return total / len(X)
