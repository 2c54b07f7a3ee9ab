"""The order in which an epoch visits the rows."""

from collections.abc import Iterator

import numpy as np

from trainwell.jit import Array


def shuffled_orders(n_rows: int, rng: np.random.RandomState) -> Iterator[Array]:
    while True:
        yield rng.permutation(n_rows)
