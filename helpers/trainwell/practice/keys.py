"""How the author of an exercise says what to try, and which mistakes to name."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any

import numpy as np

from trainwell.practice.attempts import Arguments, Attempt, call, quietly
from trainwell.practice.exercise import Exercise, describe
from trainwell.practice.values import TOLERANCE

KEYS = "_keys"  # the name under which a solved notebook holds its keys
Function = Callable[..., Any]


class ExerciseError(ValueError):
    """A fault in a solved notebook, which its author can mend."""


def size_of(arguments: Arguments) -> tuple[int, int]:
    """How many values they hold, and then how long they are to read."""
    sizes = [getattr(a, "size", len(a) if isinstance(a, list | dict) else 1) for a in arguments]
    return sum(sizes), sum(len(describe(argument)) for argument in arguments)


class Key:
    """The key to an exercise: its solution, the inputs to try, and the known mistakes.

    Numbers must agree within the share `tolerance`. With `in_place`, a function may change its
    first argument instead of returning a result.
    """

    def __init__(
        self, label: str, solution: Function, tolerance: float = TOLERANCE, in_place: bool = False
    ) -> None:
        self.label, self.solution = str(label), solution
        self.tolerance, self.in_place = tolerance, in_place
        self.generate: Callable[[np.random.Generator], Iterable[Any]] = lambda rng: []
        self.wrong: dict[str, Function] = {}
        inspect.unwrap(solution).__globals__.setdefault(KEYS, {})[self.label] = self

    def inputs(self, generate: Callable[[np.random.Generator], Iterable[Any]]) -> None:
        """Decorates a function of `rng` that yields the arguments for each call."""
        self.generate = generate

    def mistake(self, message: str) -> Callable[[Function], None]:
        """Decorates a wrong function. A learner whose function behaves like it gets the message."""
        return lambda function: self.wrong.update({message: function})

    def attempts(self, function: Function, inputs: list[Arguments]) -> list[Attempt]:
        with quietly():
            return [call(function, arguments, self.in_place) for arguments in inputs]

    def draw(self) -> list[Arguments]:
        drawn = self.generate(np.random.default_rng(0))  # the same for the learner and the grader
        return sorted((a if isinstance(a, tuple) else (a,) for a in drawn), key=size_of)

    @cached_property
    def exercise(self) -> Exercise:
        inputs = self.draw()
        if not inputs:
            raise ExerciseError(f"The key of {self.label} has no inputs. Add some: @key.inputs.")
        answers = self.attempts(self.solution, inputs)
        for arguments, (value, error) in zip(inputs, answers, strict=True):
            if value is None:
                fault = f"raises {error}" if error else "returns nothing"
                shown = ", ".join(map(describe, arguments))
                raise ExerciseError(f"The solution of {self.label} {fault}, given ({shown}).")
        return Exercise(
            label=self.label,
            name=self.solution.__name__,
            parameters=list(inspect.signature(self.solution).parameters),
            inputs=inputs,
            expected=[answer.value for answer in answers],
            mistakes=cache(lambda: {m: self.attempts(f, inputs) for m, f in self.wrong.items()}),
            tolerance=self.tolerance,
            in_place=self.in_place,
        )

    def prove(self) -> Exercise:
        """The exercise, once it is seen to be repeatable, and to catch and name each mistake."""
        if self.exercise.failures(self.attempts(self.solution, self.draw())):
            raise ExerciseError(
                f"The results of {self.label} vary from run to run. Seed its solution, and draw "
                "its inputs from rng."
            )
        for message, attempts in self.exercise.mistakes().items():
            verdict = self.exercise.judge(attempts)
            if all(attempt.error for attempt in attempts):
                fault = f"always raises {attempts[0].error}"
            elif verdict.message != message:
                fault = f"cannot be told from {'another' if verdict.message else 'the solution'}"
            else:
                continue
            raise ExerciseError(f'In the key of {self.label}, the mistake "{message}" {fault}.')
        return self.exercise
