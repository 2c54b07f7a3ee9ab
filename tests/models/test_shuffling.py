import numpy as np
import pytest

from trainwell.models.shuffling import Shuffler


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 255, 256, 257, 364, 70_000])
def test_the_orders_are_numpys(n):
    shuffler, rng = Shuffler(n), np.random.RandomState(n)
    for epochs in (1, 30, 2):
        orders = np.tile(np.arange(n, dtype=np.uint32), (epochs, 1))
        shuffler.shuffle(orders)
        np.testing.assert_array_equal(orders, [rng.permutation(n) for _ in range(epochs)])
