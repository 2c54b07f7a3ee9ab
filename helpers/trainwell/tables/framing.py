"""Decide by the evidence how to take a table."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from trainwell.tables import screening, structure
from trainwell.tables.evidence import Evidence
from trainwell.tables.names import TableError, listing
from trainwell.tables.problem import Problem, as_days
from trainwell.tables.splitting import can_be_split

CLEARLY = 0.03  # by how much two validation scores must differ


class Choices(NamedTuple):
    """The columns that the reader named. None leaves it to the evidence, and "" means none."""

    drop: list[str]
    keep: list[str]
    categories: list[str] | None
    group: str | None
    time: str | None


class Framing:
    """Takes a problem that uses every column, and narrows it down one step at a time."""

    def __init__(self, problem: Problem, choices: Choices) -> None:
        self.problem, self.choices = problem, choices
        self.dropped = dict.fromkeys(choices.drop, "you asked to drop it")
        self.warnings: list[str] = []
        self.notes: list[str] = []

        rows = problem.rows[problem.features]
        distinct = rows[~pd.Series(structure.find_copies(rows, pd.Series(problem.y))).duplicated()]
        self.free = [name for name in rows if name not in choices.keep]  # that may be left out
        useless = {name: screening.uselessness(distinct[name]) for name in self.free}
        self.dropped |= {name: reason for name, reason in useless.items() if reason}
        self.serials = [name for name in self.free if screening.is_serial(distinct[name])]
        for name in self.serials:
            if distinct[name].min() in (0, 1) or screening.ID_NAME.search(name):
                self.dropped[name] = "a row number or serial number"

        self.blank_wild_values()
        self.evidence = self.gather_evidence()
        self.leaks = screening.find_leaks(self.evidence)
        self.suspects = [*self.dropped, *self.leaks]  # that a plain shuffle would leave out
        self.dates = self.find_dates()
        self.groupings = self.find_groupings()
        self.choose_split()
        self.choose_features()

    def blank_wild_values(self) -> None:
        """A wild value is real if the target is extreme there too. Otherwise it is a gap."""
        rows, y, wild = self.problem.rows, self.problem.y, {}
        for name in self.free:
            if rows[name].dtype.kind == "f" and name not in self.dropped:
                values = screening.wild_values(rows[name])
                there = rows[name].isin(values).to_numpy()
                if values and y[~there].min() <= np.median(y[there]) <= y[~there].max():
                    wild[name] = values
        if wild:
            found = "; ".join(f"{v[0]:.10g} in '{name}'" for name, v in list(wild.items())[:8])
            self.warnings.append(
                f"Some values lie far from all the others, and count as missing: {found}. If they "
                "are real, name their column in keep."
            )
        self.problem = replace(self.problem, wild=wild)

    def gather_evidence(self) -> Evidence:
        """On one row of each set of copies, since a copy would predict its twin."""
        problem, y = self.problem, pd.Series(self.problem.y)
        X = problem.tamed(problem.rows)
        copies = structure.find_copies(
            X.drop(columns=[*self.dropped, *self.serials], errors="ignore"), y
        )
        self.problem = replace(problem, copies=copies)
        first = ~pd.Series(copies).duplicated()
        return Evidence(X[first], y[first], bool(problem.classes), ignored=list(self.dropped))

    def find_dates(self) -> dict[str, bool]:
        """The dates whose order may matter, and whether each is when its rows were recorded."""
        rows, found = self.problem.rows, {}
        dates = [name for name in self.problem.features if rows[name].dtype.kind == "M"]
        numbers = [name for name in self.free if structure.could_be_dates(rows[name])]
        self.evidence.ignored += [name for name in self.leaks if name not in dates]
        for name in dates + numbers if self.choices.time is None else []:
            if rows[name].count() >= 0.9 * len(rows) and rows[name].nunique() >= structure.FEWEST:
                is_clock = structure.is_clock(as_days(rows[[name]])[name])
                if is_clock or (name in dates and structure.order_matters(self.evidence, name)):
                    found[name] = is_clock
        return dict(sorted(found.items(), key=lambda item: not item[1]))

    def find_groupings(self) -> list[structure.Grouping]:
        settled = [*self.dates, *(self.choices.categories or []), self.choices.time]
        names = [name for name in self.free if name not in settled]
        return structure.find_groupings(self.evidence, names) if self.choices.group is None else []

    def choose_split(self) -> None:
        """The reader's choice; or else a clock, likely groups, another date, or a shuffle."""
        time, group = self.choices.time or "", self.choices.group or ""
        self.problem = replace(self.problem, time=time, group="" if time else group)
        if time and group:
            self.notes.append(f"time_column outranks group_column, so '{group}' splits nothing.")
        if time or group:
            return
        options = [{"time": name} for name, is_clock in self.dates.items() if is_clock]
        options += [{"group": name} for name, is_likely in self.groupings if is_likely]
        options += [{"time": name} for name, is_clock in self.dates.items() if not is_clock]
        for option in options:
            problem = replace(
                self.problem, time=option.get("time", ""), group=option.get("group", "")
            )
            if can_be_split(problem):
                self.problem = problem
                return
        if options:
            self.warnings.append(
                f"The rows should be split by {listing(options[0].values())}, but that leaves too "
                "little to learn or to test on. They were shuffled, which may flatter the score."
            )

    def choose_features(self) -> None:
        problem, keep = self.problem, self.choices.keep
        for role, name in [("group", problem.group), ("time", problem.time)]:
            if name and name not in keep:
                self.dropped[name] = f"it is the {role} column"
        self.leaks = {name: how for name, how in self.leaks.items() if name not in self.dropped}
        if problem.group and self.leaks:  # a column that only recognizes the group is no leak
            one_each = ~pd.Series(problem.units[self.evidence.X.index]).duplicated().to_numpy()
            if one_each.sum() >= 40:
                X, y = self.evidence.X[list(self.leaks)], self.evidence.y
                self.leaks = screening.find_leaks(
                    Evidence(X[one_each], y[one_each], bool(problem.classes), [])
                )
        usable = [name for name in problem.features if name not in self.dropped]
        features = [name for name in usable if name not in self.leaks or name in keep]
        features = features or usable or [name for name in [problem.time] if name]
        if not features:
            reasons = "; ".join(f"'{name}': {reason}" for name, reason in self.dropped.items())
            cure = (
                f"({reasons}), so name one in keep"
                if reasons
                else "(if it has more, set separator)"
            )
            raise TableError(
                f"The table has no column left to predict '{problem.target}' from {cure}."
            )
        self.dropped |= {name: f"a likely leak: it {how}" for name, how in self.leaks.items()}
        self.dropped = {name: why for name, why in self.dropped.items() if name not in features}
        self.problem = replace(problem, features=features)

    def choose_categories(self, train: np.ndarray) -> None:
        """This is a choice between models, so the test rows have no say in it."""
        problem = self.problem
        if self.choices.categories is not None:
            self.problem = replace(problem, categories=self.choices.categories)
            return
        rows = self.evidence.X.index.intersection(pd.Index(train))
        X, y = self.evidence.X.loc[rows, problem.features], self.evidence.y[rows]
        units = np.unique(problem.units[rows], return_inverse=True)[1]
        count = units.max() + 1
        folds = (
            5 * units // count
            if problem.time
            else np.random.default_rng(0).permutation(count)[units] % 5
        )
        numbers = [name for name in X if problem.rows[name].dtype.kind == "f"]
        found = structure.find_categories(Evidence(X, y, bool(problem.classes), []), numbers, folds)
        if found:
            self.notes.append(
                f"The numbers in {listing(found)} predict clearly better as categories, and are "
                "used as such. To choose yourself, set categories."
            )
        steps = {name: np.unique(X[name].dropna()) for name, ordered in found.items() if ordered}
        self.problem = replace(problem, categories=list(found), steps=steps)

    def follow_trend(self, validate: Callable[[Problem], float]) -> None:
        """The time is a feature too, if the folds show that its trend carries on."""
        problem, time = self.problem, self.problem.time
        if time in problem.features or self.evidence.alone.get(time, 0.0) < structure.NOTICEABLE:
            return
        dated = replace(problem, features=[*problem.features, time])
        if validate(dated) > max(validate(problem), 0.0) + CLEARLY:
            self.problem = dated
            del self.dropped[time]
            self.notes.append(f"'{time}' is also a feature, since its trend carries on.")

    def exact_columns(self) -> list[str]:
        """The features from which the target can be calculated, unless the reader kept them."""
        problem, X = self.problem, self.evidence.X.iloc[self.evidence.sample]
        y = problem.rows[problem.target][X.index]
        if y.dtype.kind != "f":
            return []
        exact = screening.exact_formula(X[problem.features].select_dtypes("number"), y)
        return [] if set(exact) <= set(self.choices.keep) else exact
