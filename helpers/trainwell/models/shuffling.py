"""The order in which an epoch visits the rows.

These are exactly the orders of `RandomState.permutation`, which on a small table would take a
third as long as the training itself.
"""

import numpy as np

from trainwell.models.compiling import compiled


@compiled
def swap_into_place(
    orders: np.ndarray, epoch: int, last: int, draws: np.ndarray
) -> tuple[int, int, int]:
    """Fisher and Yates's shuffle of each row, resumed at `last` in row `epoch`.

    Return where it got to, and how many of the random draws it used.
    """
    used, mask = 0, 2**32 - 1
    while epoch < len(orders) and used < len(draws):
        if last == 0:
            epoch, last, mask = epoch + 1, orders.shape[1] - 1, 2**32 - 1
            continue
        while mask >> 1 >= last:
            mask >>= 1
        pick = int(draws[used]) & mask
        # A pick past `last` is thrown away. Swapping `last` with itself does that without a
        # branch, which the processor could never predict.
        other = min(pick, last)
        orders[epoch, last], orders[epoch, other] = orders[epoch, other], orders[epoch, last]
        last -= pick <= last
        used += 1
    return epoch, last, used


class Shuffler:
    def __init__(self, seed: int | np.random.RandomState | None) -> None:
        # scikit-learn's check_random_state would turn None into NumPy's global generator.
        self.rng = seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
        self.draws = np.empty(0, dtype=np.uint32)

    def shuffle(self, orders: np.ndarray) -> None:
        """Shuffle each row in place."""
        epoch, last = 0, orders.shape[1] - 1
        while epoch < len(orders):
            if len(self.draws) == 0:
                self.draws = self.rng.randint(2**32, size=2**13, dtype=np.uint32)
            epoch, last, used = swap_into_place(orders, epoch, last, self.draws)
            self.draws = self.draws[used:]
