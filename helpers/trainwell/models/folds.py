"""Train single-layer models on many folds, in teams that share the work of the loop."""

import math
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from joblib import cpu_count, effective_n_jobs

from trainwell.datasets.splits import standardize_in_place
from trainwell.models.compiling import CACHE_CELLS, aligned_zeros
from trainwell.models.descent import Fit, Task
from trainwell.models.losses import choose_loss, weighted_sums
from trainwell.models.scoring import QuickScorer
from trainwell.models.settings import Settings
from trainwell.models.single_layer import fit_team

Split = tuple[np.ndarray, np.ndarray]
Scaling = tuple[np.ndarray, np.ndarray]  # the training rows' mean and standard deviation
TEAM_SIZE = 10  # models enough to keep a processor busy


class Fold(NamedTuple):
    """What one split gave."""

    train: np.ndarray
    val: np.ndarray
    scaling: Scaling
    fits: list[Fit]  # one for each candidate
    scores: np.ndarray  # on the validation rows, if there is a quick scorer


def count_threads(jobs: int, n_jobs: int) -> int:
    cores = int(effective_n_jobs(n_jobs))
    if cores == cpu_count() and jobs % cores and jobs < 3 * cores:
        return jobs  # all at once, so that no core stands idle during the last of a few long jobs
    return cores


@dataclass(frozen=True, kw_only=True)
class Trial:
    """Some candidate settings, and the rows to try them on."""

    candidates: list[Settings]
    X: np.ndarray
    y: np.ndarray
    classes: np.ndarray | None
    scorer: QuickScorer | None

    def run(self, splits: list[Split], n_jobs: int) -> list[Fold]:
        bunches = self.bunch(splits)
        folds: dict[int, Fold] = {}
        with ThreadPoolExecutor(count_threads(len(bunches), n_jobs)) as threads:
            results = threads.map(self.run_together, ([splits[k] for k in b] for b in bunches))
            for bunch, its_folds in zip(bunches, results, strict=True):
                folds.update(zip(bunch, its_folds, strict=True))
        return [folds[k] for k in range(len(splits))]

    def bunch(self, splits: list[Split]) -> list[list[int]]:
        """Splits with equally many training rows can take their steps side by side."""
        of_size = defaultdict(list)
        for k, (train, _) in enumerate(splits):
            of_size[len(train)].append(k)
        wanted = math.ceil(TEAM_SIZE / len(self.candidates))
        size = max(1, min(wanted, CACHE_CELLS // self.X.size))
        return [ks[at : at + size] for ks in of_size.values() for at in range(0, len(ks), size)]

    def teams(self) -> list[list[int]]:
        """So can candidates that differ only in their penalties, or in a rate of their own."""
        teams = defaultdict(list)
        for k, one in enumerate(self.candidates):
            rate = "auto" if one.learning_rate == "auto" else 1.0
            teams[replace(one, learning_rate=rate, l1=0.0, l2=0.0)].append(k)
        return list(teams.values())

    def run_together(self, splits: list[Split]) -> list[Fold]:
        tables = aligned_zeros(len(splits), len(splits[0][0]), self.X.shape[1])
        scalings = []
        for table, (train, _) in zip(tables, splits, strict=True):
            np.take(self.X, train, axis=0, out=table, mode="wrap")  # the default mode copies twice
            scalings.append(standardize_in_place(table))
        targets = np.array([self.y[train] for train, _ in splits])
        task = Task(tables, targets, *choose_loss(self.classes), wants_losses=self.scorer is None)

        fits_of = {}
        for team in self.teams():
            settings = [self.candidates[k] for k in team]
            # Each fold starts from the same random state.
            settings[0] = replace(settings[0], random_state=deepcopy(settings[0].random_state))
            fits = fit_team(task, settings)
            fits_of.update({k: fits[place :: len(team)] for place, k in enumerate(team)})

        folds = []
        for place, ((train, val), scaling) in enumerate(zip(splits, scalings, strict=True)):
            fits = [fits_of[k][place] for k in range(len(self.candidates))]
            scores = self.score(fits, scaling, val)
            folds.append(Fold(train=train, val=val, scaling=scaling, fits=fits, scores=scores))
        return folds

    def score(self, fits: list[Fit], scaling: Scaling, rows: np.ndarray) -> np.ndarray:
        """Each model's quick score on these rows. A model that diverged has none."""
        if self.scorer is None:
            return np.empty(0)
        mean, std = scaling
        table = self.X.take(rows, axis=0)
        table -= mean
        table /= std
        w, b = np.concatenate([fit.w for fit in fits]), np.concatenate([fit.b for fit in fits])
        with np.errstate(over="ignore", invalid="ignore"):
            z = weighted_sums(table, w, b).reshape(len(rows), len(fits), -1)
            scores = self.scorer(z.swapaxes(0, 1), self.y[rows])
        return np.where([fit.diverged for fit in fits], np.nan, scores)

    def score_training(self, folds: list[Fold]) -> np.ndarray:
        return np.column_stack([self.score(fold.fits, fold.scaling, fold.train) for fold in folds])
