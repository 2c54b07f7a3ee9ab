"""Split the same rows many times, and scale each split by its own training rows."""

from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import StratifiedShuffleSplit


def standardize_in_place(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What StandardScaler does, without the checks that cost a small split as much as its fit.

    Return the mean and the standard deviation that were used.
    """
    mean = X.mean(axis=0)
    X -= mean
    std = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    std[std <= len(X) * np.finfo(float).eps * np.abs(mean)] = 1.0  # a constant column
    X /= std
    return mean, std


def standardized(X: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """X, standardized with the statistics of the reference rows."""
    mean, std = standardize_in_place(np.array(reference, dtype=float))
    return np.asarray((X - mean) / std)


def resplits(
    X: np.ndarray, y: np.ndarray, repeats: int, seed: int, *, scale: bool = False
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield X_train, X_val, y_train, y_val for `repeats` stratified 80:20 splits.

    The first is the split of train_test_split with random_state=seed. With `scale`, both parts
    are standardized with the training rows' statistics.
    """
    for train, val in StratifiedShuffleSplit(repeats, test_size=0.2, random_state=seed).split(X, y):
        table = standardized(X, X[train]) if scale else X
        yield table[train], table[val], y[train], y[val]
