"""The commonest scores, for many models at once. `z` is shaped models x rows x neurons."""

from collections.abc import Callable

import numpy as np

LOSS_CAP = -np.log(np.finfo(float).eps)  # scikit-learn's log_loss clips probabilities at eps


def accuracy(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    predicted = z[..., 0] > 0 if z.shape[2] == 1 else z.argmax(axis=2)
    return np.asarray(np.mean(predicted == y, axis=1))


def neg_log_loss(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    if z.shape[2] == 1:
        losses = np.logaddexp(0, (1 - 2 * y) * z[..., 0])
    else:
        losses = np.logaddexp.reduce(z, axis=2) - z[:, np.arange(len(y)), y.astype(int)]
    return np.asarray(-np.minimum(losses, LOSS_CAP).mean(axis=1))


def neg_mean_squared_error(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.asarray(-np.mean((z[..., 0] - y) ** 2, axis=1))


def r2(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(y) < 2:
        raise ValueError('R2 needs two rows in a fold. Use scoring="neg_mean_squared_error".')
    errors = -neg_mean_squared_error(z, y)
    if y.var() == 0:
        return np.where(errors == 0, 1.0, 0.0)
    return np.asarray(1 - errors / y.var())


QuickScorer = Callable[[np.ndarray, np.ndarray], np.ndarray]
FOR_CLASSES: dict[str | None, QuickScorer] = {
    None: accuracy,
    "accuracy": accuracy,
    "neg_log_loss": neg_log_loss,
}
FOR_NUMBERS: dict[str | None, QuickScorer] = {
    None: r2,
    "r2": r2,
    "neg_mean_squared_error": neg_mean_squared_error,
}
