"""Check a model's settings, with messages that a beginner can act on."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

LearningRate = float | str | Callable[[int], float]


def check_number(
    name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    if isinstance(value, np.generic):
        value = value.item()
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= min(high, sys.float_info.max)):
        kind = "a whole number" if whole else "a number"
        bounds = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {bounds}, but it is {value!r}.")


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        allowed = " or ".join(map(repr, choices))
        raise ValueError(f"{name} must be {allowed}, but it is {value!r}.")


def check_learning_rate(rate: Any) -> None:
    if isinstance(rate, str):
        if rate != "auto":
            raise ValueError(
                f'learning_rate must be a number, a schedule or "auto", but it is {rate!r}.'
            )
    elif not callable(rate):
        check_number("learning_rate", rate, 0)
        if rate == 0:
            raise ValueError("learning_rate must be above 0, or no step would move a weight.")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a single-layer model. Its description says what each means."""

    learning_rate: LearningRate
    epochs: int
    batch_size: int | None
    l1: float
    l2: float
    patience: int | None
    init: str
    record_path: bool
    random_state: int | np.random.RandomState | None
    verbose: bool

    def __post_init__(self) -> None:
        check_learning_rate(self.learning_rate)
        check_number("epochs", self.epochs, 1, 10**7, whole=True)
        if self.batch_size is not None:
            check_number("batch_size", self.batch_size, 1, whole=True)
        check_number("l1", self.l1, 0)
        check_number("l2", self.l2, 0)
        if self.patience is not None:
            check_number("patience", self.patience, 1, whole=True)
        check_choice("init", self.init, ("zeros", "ones"))
        check_choice("record_path", self.record_path, (True, False))
        if not isinstance(self.random_state, np.random.RandomState | None):
            check_number("random_state", self.random_state, 0, 2**32 - 1, whole=True)


def read_settings(model: object) -> Settings:
    """NumPy's numbers become Python's, since a small one such as int16 overflows in silence."""
    given = {field.name: getattr(model, field.name) for field in fields(Settings)}
    for name, value in given.items():
        if isinstance(value, np.generic):
            given[name] = value.item()
    return Settings(**given)
