"""Quick measurements of what a column does to the score. All are shares of explained variance."""

from functools import cached_property

import numpy as np
import pandas as pd

SAMPLE = 4000  # rows enough to judge by
MOST_COLUMNS, MOST_VALUES = 30, 12  # of the quick model's columns, and of each one's categories


def codes_of(column: pd.Series, bins: int | None = None) -> np.ndarray:
    """0, 1, 2, ... for the values in their order, or for so many ranges. A gap gets the last."""
    if bins and column.dtype.kind != "O" and column.nunique() > bins:
        column = np.ceil(column.rank(pct=True) * bins)
    return np.asarray(pd.factorize(column, sort=True, use_na_sentinel=False)[0])


def sums_by(codes: np.ndarray, values: np.ndarray, size: int = 0) -> np.ndarray:
    return np.column_stack([np.bincount(codes, column, size) for column in values.T])


def shared(values: np.ndarray, codes: np.ndarray) -> float:
    """The share of their variance that standardized values have in common within a code."""
    counts = np.bincount(codes)
    repeats = len(codes) - np.count_nonzero(counts)
    if repeats < max(10, 0.05 * len(codes)) or not values.any():
        return 0.0
    between = np.sum(sums_by(codes, values) ** 2 / np.maximum(counts, 1)[:, None])
    within = 1 - between / np.sum(values**2)
    return float(1 - within * (len(codes) - 1) / repeats)


def standardized(table: pd.DataFrame) -> np.ndarray:
    """Gaps become the mean, and constant columns zero."""
    values = table.astype(float)
    return np.asarray(((values - values.mean()) / values.std()).fillna(0.0))


class Evidence:
    """Questions put to a table of numbers and text, and answered by a quick ridge regression."""

    def __init__(self, X: pd.DataFrame, y: pd.Series, classify: bool, ignored: list[str]) -> None:
        self.X, self.y, self.classify = X, y, classify
        self.ignored = ignored  # the columns that the quick model may not use

    def targets(self, rows: np.ndarray | slice, most: int = 30) -> np.ndarray:
        y = self.y.iloc[rows]
        if not self.classify:
            return standardized(y.to_frame())
        commonest = y.value_counts().index[:most]
        return standardized(pd.DataFrame({label: y == label for label in commonest}))

    @cached_property
    def sample(self) -> np.ndarray:
        """With rare classes kept whole."""
        y = self.y.reset_index(drop=True).sample(frac=1, random_state=0)
        sample = y.groupby(y).head(SAMPLE // y.nunique()) if self.classify else y[:SAMPLE]
        return np.asarray(sample.index)

    @cached_property
    def alone(self) -> pd.Series:
        """What each column explains by itself, by any rule at all."""
        X, targets = self.X.iloc[self.sample], self.targets(self.sample)
        fine, coarse = len(X) // 4, min(20, len(X) // 4)
        found = {n: [shared(targets, codes_of(X[n], bins)) for bins in (fine, coarse)] for n in X}
        return pd.Series({name: max(shares) for name, shares in found.items()}, dtype=float)

    def by_value(self, names: list[str]) -> pd.Series:
        """What each column explains if every value of it is a category, the strongest first."""
        targets = self.targets(slice(None), most=3)
        found = {name: shared(targets, codes_of(self.X[name])) for name in names}
        return pd.Series(found, dtype=float).sort_values(ascending=False, kind="stable")

    def design(self, rows: np.ndarray, without: list[str]) -> np.ndarray:
        names = (
            self.alone.drop([*without, *self.ignored], errors="ignore").nlargest(MOST_COLUMNS).index
        )
        parts = [np.ones((len(rows), 1))]
        for _, column in self.X[names].iloc[rows].items():
            if column.dtype.kind == "O":
                common = column.value_counts().index[:MOST_VALUES]
                parts += [column.eq(value).to_numpy()[:, None] for value in common]
            else:
                parts.append(standardized(column.to_frame()))
        return np.hstack(parts)


class Experiment:
    """The quick model on a sample of the rows, each of which has a code: a patient, say."""

    def __init__(self, evidence: Evidence, codes: np.ndarray) -> None:
        rng = np.random.default_rng(0)
        # Where there are many codes, they are sampled whole, or their rows would never meet.
        turn = rng.random(codes.max() + 1)[codes] if codes.max() > 400 else rng.random(len(codes))
        self.evidence, self.rows = evidence, np.argsort(turn, kind="stable")[:SAMPLE]
        self.codes = np.unique(codes[self.rows], return_inverse=True)[1]
        self.targets = evidence.targets(self.rows, most=5)
        self.shuffled = rng.permutation(len(self.rows)) % 5
        self.grouped = rng.permutation(self.codes.max() + 1)[self.codes] % 5

    def misses(self, folds: np.ndarray, without: list[str], knows_code: bool = False) -> np.ndarray:
        """Each row's errors when its fold is held out. It may learn a shift for each code."""
        A, targets = self.evidence.design(self.rows, without), self.targets
        misses, size = np.empty_like(targets), self.codes.max() + 1
        for held in (folds == k for k in np.unique(folds)):
            fit, shift = ~held, np.zeros_like(targets)
            gram = A[fit].T @ A[fit] + np.eye(A.shape[1])
            counts = np.bincount(self.codes[fit], minlength=size)[:, None] + 0.25
            for _ in range(4 if knows_code else 1):  # weights and shifts, in turn
                guesses = A @ np.linalg.solve(gram, A[fit].T @ (targets - shift)[fit])
                if knows_code:
                    sums = sums_by(self.codes[fit], (targets - guesses)[fit], size)
                    shift = (sums / counts)[self.codes]
            misses[held] = (targets - guesses - shift)[held]
        return misses

    def is_smooth(self, misses: np.ndarray) -> bool:
        """Whether neighbouring codes miss alike, as ages do and patients' numbers do not."""
        means = sums_by(self.codes, misses) / np.bincount(self.codes)[:, None]
        means -= means.mean(axis=0)
        by_luck = max(0.3, 2 / np.sqrt(len(means)))
        return bool(np.sum(means[1:] * means[:-1]) > by_luck * np.sum(means**2))

    def others_reveal_code(self, name: str) -> bool:
        """Whether the other numbers vary so little within a code that they give it away."""
        others = self.evidence.X.drop(columns=[name, *self.evidence.ignored], errors="ignore")
        numbers = others.iloc[self.rows].select_dtypes("number")
        return shared(standardized(numbers), self.codes) > 0.3


def skill(misses: np.ndarray) -> float:
    return float(1 - np.mean(misses**2))


def clear_gain(before: np.ndarray, after: np.ndarray) -> float:
    """How much smaller the misses became; 0 if luck could have done it."""
    gains = np.mean(before**2 - after**2, axis=1)
    return float(gains.mean()) if gains.mean() > 2.5 * gains.std() / np.sqrt(len(gains)) else 0.0
