"""Epochs around the training loop: the learning rate, early stopping and divergence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from trainwell.checks import check_number
from trainwell.jit import Array
from trainwell.loop import CROSS_ENTROPY, LOG_LOSS, SQUARED_ERROR, mean_loss, train_on_rows
from trainwell.shuffling import shuffled_orders

LearningRate = float | str | Callable[[int], float]

# The most that each loss can curve as z changes.
CURVATURE = {SQUARED_ERROR: 2.0, LOG_LOSS: 0.25, CROSS_ENTROPY: 0.5}
BLOCK_BYTES = 2**18  # shuffled rows are gathered in blocks that fit the processor's cache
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
        self.l1_owed, self.l1_paid = np.zeros_like(self.b), np.zeros_like(self.w)
        steps = self.epochs * -(-n_rows // self.batch_size) + 1 if self.record_path else 0
        if steps * (self.w.size + self.b.size) > PATH_LIMIT:
            raise ValueError(
                f"record_path=True would store the weights {steps:,} times, past the limit of "
                f"{PATH_LIMIT:,} numbers. Use fewer epochs or a larger batch_size."
            )
        self.path = np.empty((steps, len(self.w), n_features + 1))
        self.path[:1] = np.column_stack([self.w, self.b])
        self.steps_taken = 0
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
        fade = np.linspace(1, 0, self.epochs, endpoint=False) ** (0 if self.full_batch else 2)
        return np.outer(fade, 1 / (CURVATURE[self.loss] * steepest + self.l2))

    def blocks(self, order: Array | None) -> Iterator[tuple[Array, Array]]:
        """One epoch's rows, in pieces that hold whole batches."""
        if order is None:
            yield self.X, self.y
            return
        size = max(1, BLOCK_BYTES // (self.X[0].nbytes * self.batch_size)) * self.batch_size
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            yield self.X.take(rows, axis=0), self.y.take(rows)

    def run_epoch(self, rate: Array, order: Array | None) -> float:
        if self.full_batch:  # an exact gradient needs no memory of the penalties paid before
            self.l1_owed[:], self.l1_paid[:] = 0.0, 0.0
        total_loss = 0.0
        for X, y in self.blocks(order):
            total_loss += train_on_rows(
                X, y, self.loss, self.batch_size, rate, self.l1, self.l2,
                self.w, self.b, self.l1_owed, self.l1_paid, self.path[self.steps_taken + 1 :],
            )  # fmt: skip
            self.steps_taken += -(-len(X) // self.batch_size)
        return total_loss / len(self.X)

    def run(
        self,
        rng: np.random.RandomState,
        validation: tuple[Array, Array] | None = None,
        patience: int | None = None,
        on_epoch: Callable[[], Any] = lambda: None,
    ) -> None:
        orders = repeat(None) if self.full_batch else shuffled_orders(len(self.X), rng)
        lowest, best = np.inf, (self.w, self.b)
        with np.errstate(over="ignore", invalid="ignore"):  # diverged() reports these
            for epoch, (rate, order) in enumerate(zip(self.rates, orders, strict=False), start=1):
                self.train_loss.append(self.run_epoch(rate, order))
                on_epoch()
                if len(self.w) == 1 and not self.train_loss[-1] < np.inf:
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
