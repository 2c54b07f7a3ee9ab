"""Epochs around the training loop: the learning rate, early stopping and divergence."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from trainwell.checks import check_number
from trainwell.jit import Array
from trainwell.loop import CROSS_ENTROPY, LOG_LOSS, SQUARED_ERROR, Neurons, mean_loss, train
from trainwell.shuffling import Shuffler

LearningRate = float | str | Callable[[int], float]

# The most that each loss can curve as z changes.
CURVATURE = {SQUARED_ERROR: 2.0, LOG_LOSS: 0.25, CROSS_ENTROPY: 0.5}
# Compiled code cannot be interrupted, so it returns after about this many multiplications.
STINT = 10**7
PATH_LIMIT = 10**8  # numbers, or 800 MB


class DivergenceError(ValueError):
    """The steps overshot, and the loss grew without bound."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "Training diverged: each step overshot, so the loss grew. The learning rate is too "
            "large for these features and this l2. Standardize the features (lesson 03), lower "
            'learning_rate, or use learning_rate="auto".'
        )


@dataclass
class Descent:
    """One run of gradient descent. The lists and arrays of settings have one entry a neuron."""

    X: Array
    y: Array
    loss: int
    epochs: int
    batch_size: int
    learning_rates: list[LearningRate]
    l1: Array
    l2: Array
    start: float
    record_path: bool = False
    train_loss: list[float] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    best_epoch: int | None = None

    def __post_init__(self) -> None:
        self.X = np.ascontiguousarray(self.X)
        n_rows, n_features = self.X.shape
        self.batch_size = min(self.batch_size, n_rows)
        self.full_batch = self.batch_size == n_rows
        self.w = np.full((len(self.l1), n_features), self.start)
        self.b = np.zeros(len(self.l1))
        owed, paid = np.zeros_like(self.b), np.zeros_like(self.w)
        self.neurons = Neurons(self.w, self.b, self.l1, self.l2, owed, paid)
        self.steps_an_epoch = -(-n_rows // self.batch_size)
        steps = self.epochs * self.steps_an_epoch + 1 if self.record_path else 0
        if steps * (self.w.size + self.b.size) > PATH_LIMIT:
            raise ValueError(
                f"record_path=True would store the weights {steps:,} times, past the limit of "
                f"{PATH_LIMIT:,} numbers. Use fewer epochs or a larger batch_size."
            )
        self.path = np.empty((steps, len(self.w), n_features + 1))
        self.path[:1] = np.column_stack([self.w, self.b])
        self.rates = self.plan_rates()

    def plan_rates(self) -> Array:
        """The learning rate of each epoch (rows) and neuron (columns)."""
        rates = np.empty((self.epochs, len(self.w)))
        automatic = self.automatic_rates() if "auto" in self.learning_rates else rates
        for neuron, rate in enumerate(self.learning_rates):
            if callable(rate):
                for epoch in range(self.epochs):
                    check_number(f"learning_rate({epoch})", value := rate(epoch), 0)
                    rates[epoch, neuron] = value
            else:
                rates[:, neuron] = automatic[:, neuron] if rate == "auto" else rate
        return rates

    def automatic_rates(self) -> Array:
        """One over the most that any batch's objective can curve, so that no step overshoots."""
        with np.errstate(over="ignore"):
            norms = np.einsum("ij,ij->i", self.X, self.X) + 1.0  # the intercept's input is 1
            smallest_batch = len(norms) % self.batch_size or self.batch_size
            steepest = np.partition(norms, -smallest_batch)[-smallest_batch:].mean(dtype=float)
        if not np.isfinite(steepest):
            raise ValueError("X has values too large to square. Rescale its columns first.")
        # Shuffled steps hover around the minimum unless the rate fades (lesson 08).
        fade = np.linspace(1, 0, self.epochs, endpoint=False) ** (0 if self.full_batch else 3)
        return np.outer(fade, 1 / (CURVATURE[self.loss] * steepest + self.l2))

    def run_epochs(self, count: int, shuffler: Shuffler) -> None:
        done = len(self.train_loss)
        rates = self.rates[done : done + count]
        orders = np.tile(np.arange(len(self.X), dtype=np.uint32), (len(rates), 1))
        if not self.full_batch:
            shuffler.shuffle(orders)
        path = self.path[done * self.steps_an_epoch + 1 :]
        losses = train(
            self.X, self.y, self.loss, self.batch_size, orders, rates, self.neurons, path
        )
        self.train_loss += losses.tolist()

    def run(
        self,
        rng: np.random.RandomState,
        validation: tuple[Array, Array] | None = None,
        patience: int | None = None,
        on_progress: Callable[[int], Any] = lambda epochs_done: None,
    ) -> None:
        shuffler, lowest, best = Shuffler(rng), np.inf, (self.w, self.b)
        stint = 1 if validation else max(1, STINT // (len(self.X) * (self.w.size + 30)))
        with np.errstate(over="ignore", invalid="ignore"):  # diverged() reports these
            while len(self.train_loss) < self.epochs:
                self.run_epochs(stint, shuffler)
                on_progress(epoch := len(self.train_loss))
                if not np.isfinite(self.b).any():
                    break
                if validation is None:
                    continue
                self.val_loss.append(mean_loss(*validation, self.loss, self.w, self.b))
                if self.best_epoch is None or self.val_loss[-1] < lowest:
                    lowest, self.best_epoch = self.val_loss[-1], epoch
                    best = self.w.copy(), self.b.copy()
                elif patience is not None and epoch - self.best_epoch >= patience:
                    break
        self.failed = self.diverged()
        self.path = self.path[: len(self.train_loss) * self.steps_an_epoch + 1]
        if patience is not None:
            self.w, self.b = best

    def diverged(self) -> Array:
        """For each neuron, whether its weights have run away."""
        last_rate = self.rates[len(self.train_loss) - 1]
        failed = ~np.isfinite(self.w).all(axis=1) | ~np.isfinite(self.b) | (last_rate * self.l2 > 2)
        if self.loss != SQUARED_ERROR:  # the other losses have bounded slopes, and only thrash
            return np.asarray(failed)
        with np.errstate(over="ignore", invalid="ignore"):
            origin = np.zeros_like(self.w[:1]), np.zeros(1)
            at_start = float(np.mean(self.y**2))
            if self.start:  # a penalty may pull the fit from its start towards zero: allow both
                weights = origin[0] + self.start
                at_start = max(at_start, mean_loss(self.X, self.y, self.loss, weights, origin[1]))
                at_start += np.max(self.l1 + self.l2 / 2) * weights.size
            # Stable full-batch steps never raise the loss; noisy ones may, a little.
            limit = at_start * (1.001 if self.full_batch else 10)
            ends = zip(self.w[:, None], self.b[:, None], strict=True)
            at_end = np.array([mean_loss(self.X, self.y, self.loss, w, b) for w, b in ends])
        return np.asarray(failed | ~(at_end <= limit))
