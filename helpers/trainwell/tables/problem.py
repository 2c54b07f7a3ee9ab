"""One reading of a table: what is predicted, from which columns, and how the rows are split."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd


def as_days(rows: pd.DataFrame) -> pd.DataFrame:
    """Numbers and text only: a date becomes the days since 1970."""
    days = (rows.select_dtypes("datetime") - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return rows.assign(**{name: days[name] for name in days})


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    rows: pd.DataFrame
    target: str
    task: str  # binary, multiclass or regression
    classes: list[object]  # none, for regression
    y: np.ndarray  # for classes, places in `classes`
    features: list[str]
    copies: np.ndarray  # a number for each row, which its copies share
    categories: list[str] = field(default_factory=list)  # whose numbers are only names
    steps: dict[str, np.ndarray] = field(default_factory=dict)  # of categories that have an order
    wild: dict[str, list[float]] = field(default_factory=dict)  # values that count as missing
    group: str = ""  # a column's name
    time: str = ""

    def tamed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The feature columns as numbers and text, with gaps for their wild values."""
        X = as_days(rows[self.features])
        for name in self.wild.keys() & set(X):
            X[name] = X[name].mask(X[name].isin(self.wild[name]))
        return X

    def features_of(self, rows: pd.DataFrame) -> pd.DataFrame:
        X = self.tamed(rows)
        for name in self.features:
            if name in self.steps:  # a value that training never met counts as the nearest
                steps = self.steps[name]
                nearest = steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, X[name])]
                X[name] = X[name].mask(X[name].notna(), nearest)
            if name in self.categories and X[name].dtype.kind == "f":
                X[name] = X[name].map("{:.15g}".format, na_action="ignore").astype(object)
            if X[name].dtype.kind == "O":
                X[name] = X[name].fillna("missing")
        return X

    @cached_property
    def X(self) -> pd.DataFrame:
        return self.features_of(self.rows)

    @cached_property
    def text(self) -> list[str]:
        return [name for name in self.X if self.X[name].dtype.kind == "O"]

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.X if name not in self.text]

    @property
    def most_values(self) -> int:
        """How many one-hot columns a text column may have, so that the weights fit in memory."""
        return 200_000 // (max(len(self.text), 1) * max(len(self.classes), 1))

    @property
    def split(self) -> str:
        return "time" if self.time else "group" if self.group else "shuffled"

    @cached_property
    def units(self) -> np.ndarray:
        """A number for each row. Rows that share one stay on one side of every split."""
        if self.time:
            return np.asarray(pd.factorize(self.rows[self.time], sort=True)[0])
        if self.group:
            codes = pd.factorize(self.rows[self.group])[0]
            alone = -1 - self.copies  # for a row with no group
            return np.asarray(np.where(codes < 0, alone, codes))
        return self.copies
