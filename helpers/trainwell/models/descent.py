"""Epochs around the training loop: the shuffle, early stopping and divergence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from trainwell.models.compiling import aligned_zeros
from trainwell.models.loop import Diary, Neurons, train
from trainwell.models.losses import SQUARED_ERROR, mean_loss
from trainwell.models.settings import Settings, check_number
from trainwell.models.shuffling import Shuffler

# Compiled code cannot be interrupted, so it returns after about this many multiplications.
STINT = 10**7
ROW_COST = 30  # what a row costs besides its multiplications, in the same unit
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


class Task(NamedTuple):
    """What there is to learn. A fit has one table, and a sweep one for each of several folds."""

    X: np.ndarray  # tables x rows x features
    y: np.ndarray  # tables x rows
    loss: int
    n_neurons: int  # of one model
    validation: tuple[np.ndarray, np.ndarray] | None = None  # watched by the first model
    wants_losses: bool = True


class Plan(NamedTuple):
    """How one model learns. A team's plans may differ in their rates and penalties only."""

    settings: Settings
    table: int
    start: np.ndarray  # each weight's first value
    paces: np.ndarray  # each weight's multiple of the rate; or empty, for the rate as it is
    rates: np.ndarray  # each epoch's learning rate


@dataclass(kw_only=True)
class Fit:
    """What one model learned."""

    w: np.ndarray  # neurons x features
    b: np.ndarray
    train_loss: np.ndarray
    val_loss: np.ndarray
    path: np.ndarray  # steps x neurons x (features + 1)
    diverged: bool = False
    out_of_epochs: bool = False


def fit_by_the_book(task: Task, team: list[Settings]) -> list[Fit]:
    """Train each model on each table, at exactly the rates asked for."""
    n_tables, _, n_features = task.X.shape
    start = np.full(n_features, float(team[0].init == "ones"))
    rates = [list_rates(settings) for settings in team]
    plans = [
        Plan(settings=settings, table=table, start=start, paces=np.empty(0), rates=its_rates)
        for table in range(n_tables)
        for settings, its_rates in zip(team, rates, strict=True)
    ]
    with np.errstate(over="ignore", invalid="ignore"):  # has_diverged reports these
        fits = descend(task, plans, Shuffler(team[0].random_state))
        for fit, plan in zip(fits, plans, strict=True):
            fit.diverged = fit.diverged or has_diverged(task, plan, fit)
    return fits


def list_rates(settings: Settings) -> np.ndarray:
    if not callable(settings.learning_rate):
        return np.broadcast_to(float(settings.learning_rate), settings.epochs)
    rates = [settings.learning_rate(epoch) for epoch in range(settings.epochs)]
    for epoch, rate in enumerate(rates):
        check_number(f"learning_rate({epoch})", rate, 0)
    return np.array(rates, dtype=float)


def has_diverged(task: Task, plan: Plan, fit: Fit) -> bool:
    """Whether the weights are running away, although they have not overflowed yet."""
    settings, X, y = plan.settings, task.X[plan.table], task.y[plan.table]
    epochs_run = len(fit.val_loss) or settings.epochs
    if plan.rates[epochs_run - 1] * settings.l2 > 2:
        return True
    if task.loss != SQUARED_ERROR:  # the other losses have bounded slopes, and only thrash
        return False
    at_start = np.mean(y**2)
    if settings.init == "ones":  # a penalty may pull the fit from there towards zero: allow both
        at_start = max(at_start, np.mean((X @ plan.start - y) ** 2))
        at_start += (settings.l1 + settings.l2 / 2) * len(plan.start)
    # Stable full-batch steps never raise the loss; noisy ones may, a little.
    allowed = 1.001 if batch_size_of(settings, len(X)) == len(X) else 10
    return not mean_loss(X, y, task.loss, fit.w, fit.b) <= allowed * at_start


def batch_size_of(settings: Settings, n_rows: int) -> int:
    return min(settings.batch_size or n_rows, n_rows)


def descend(task: Task, plans: list[Plan], shuffler: Shuffler | None) -> list[Fit]:
    """Run the epochs, a few at a time, until they are done or the patience runs out."""
    settings, run = plans[0].settings, Run(task, plans, shuffler)
    w, b = run.neurons.w, run.neurons.b
    stint = max(1, STINT // (task.X.shape[1] * (w.size + ROW_COST)))
    val_loss: list[float] = []
    best_epoch, best = 0, (w, b)
    with tqdm(total=settings.epochs, unit="epoch", disable=not settings.verbose) as bar:
        while run.epochs_done < settings.epochs and np.isfinite(b).any():
            run.more_epochs(1 if task.validation else stint)
            bar.update(run.epochs_done - bar.n)
            if task.validation is None:
                continue
            val_loss.append(mean_loss(*task.validation, task.loss, w, b))
            if best_epoch == 0 or val_loss[-1] < val_loss[best_epoch - 1]:
                best_epoch, best = run.epochs_done, (w.copy(), b.copy())
            elif run.epochs_done - best_epoch == settings.patience:
                break
    fits = [run.fit_of(model, np.array(val_loss)) for model in range(len(plans))]
    if settings.patience is not None:
        fits[0].w, fits[0].b = best
    return fits


class Run:
    """The arrays that the loop works on, for a team of models."""

    def __init__(self, task: Task, plans: list[Plan], shuffler: Shuffler | None) -> None:
        settings = plans[0].settings
        _, n_rows, n_features = task.X.shape
        self.task = task
        self.plans = [plan for plan in plans for _ in range(task.n_neurons)]  # one a neuron
        self.neurons = make_neurons(self.plans)
        self.y = np.stack([task.y[plan.table] for plan in plans], axis=1)
        self.batch_size = batch_size_of(settings, n_rows)
        self.steps_an_epoch = len(range(0, n_rows, self.batch_size))
        self.shuffler = shuffler
        self.epochs_done = 0

        self.losses = np.zeros((settings.epochs if task.wants_losses else 0, len(plans)))
        steps = 1 + settings.epochs * self.steps_an_epoch if settings.record_path else 0
        if steps * len(self.plans) * (n_features + 1) > PATH_LIMIT:
            raise ValueError(
                f"record_path=True would store the weights {steps:,} times, past the limit of "
                f"{PATH_LIMIT:,} numbers. Use fewer epochs or a larger batch_size."
            )
        self.path = np.zeros((steps, len(self.plans), n_features + 1))
        self.path[:1, :, :-1] = self.neurons.w

    def more_epochs(self, count: int) -> None:
        done, n_rows = self.epochs_done, len(self.y)
        rates = np.stack([plan.rates[done : done + count] for plan in self.plans], axis=1)
        orders = np.tile(np.arange(n_rows, dtype=np.uint32), (len(rates), 1))
        if self.batch_size < n_rows and self.shuffler:
            self.shuffler.shuffle(orders)
        diary = Diary(self.losses[done:], self.path[1 + done * self.steps_an_epoch :])
        X, loss = self.task.X, self.task.loss
        train(X, self.y, loss, self.neurons, orders, rates, self.batch_size, diary)
        self.epochs_done += len(rates)

    def fit_of(self, model: int, val_loss: np.ndarray) -> Fit:
        own = slice(model * self.task.n_neurons, (model + 1) * self.task.n_neurons)
        w, b = self.neurons.w[own].copy(), self.neurons.b[own].copy()
        return Fit(
            w=w,
            b=b,
            train_loss=self.losses[: self.epochs_done, model] / len(self.y),
            val_loss=val_loss,
            path=self.path[: 1 + self.epochs_done * self.steps_an_epoch, own],
            diverged=not (np.isfinite(w).all() and np.isfinite(b).all()),
        )


def make_neurons(plans: list[Plan]) -> Neurons:
    w = aligned_zeros(len(plans), len(plans[0].start))
    paces = aligned_zeros(len(plans), len(plans[0].paces))
    w[:] = [plan.start for plan in plans]
    paces[:] = [plan.paces for plan in plans]
    return Neurons(
        w=w,
        b=np.zeros(len(w)),
        table=np.array([plan.table for plan in plans], dtype=np.uint32),
        paces=paces,
        l1=np.array([plan.settings.l1 for plan in plans], dtype=float),
        l2=np.array([plan.settings.l2 for plan in plans], dtype=float),
        l1_owed=np.zeros(len(w)),
        l1_paid=np.zeros(w.shape),
    )
