"""An exercise as its check knows it, and the verdict on a function's attempts at it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from trainwell.practice.attempts import Arguments, Attempt
from trainwell.practice.values import brief, plain, same

RIGHT, WRONG, UNTRIED = "✓ Right.", "✗ Not yet.", "○ Not attempted yet."
NO_RETURN = "Your function gave back nothing. Does it end with return?"
LIKENESS = 0.75  # how much of its failing a function must share with a mistake, to be told of it


class Verdict(NamedTuple):
    mark: str  # RIGHT, WRONG or UNTRIED
    message: str = ""
    example: str = ""  # the smallest input that fails, and what it gave
    is_named: bool = False  # whether the message is that of a known mistake


@dataclass(frozen=True, kw_only=True)
class Exercise:
    label: str
    name: str  # of the function
    parameters: list[str]
    inputs: list[Arguments]  # the smallest first
    expected: list[Any]
    mistakes: Callable[[], dict[str, list[Attempt]]]  # by message; worked out only when needed
    tolerance: float
    in_place: bool

    def agree(self, one: Attempt, other: Attempt) -> bool:
        if one.error or other.error:
            return one.error.partition(":")[0] == other.error.partition(":")[0]
        return same(one.value, other.value, self.tolerance)

    def failures(self, attempts: list[Attempt]) -> list[int]:
        pairs = enumerate(zip(attempts, self.expected, strict=True))
        return [n for n, (attempt, right) in pairs if not self.agree(attempt, Attempt(right))]

    def judge(self, attempts: list[Attempt]) -> Verdict:
        failures = self.failures(attempts)
        if not failures:
            return Verdict(RIGHT)
        if all(attempt.error.startswith("NotImplementedError") for attempt in attempts):
            return Verdict(UNTRIED)
        first = attempts[failures[0]]
        example = self.example(failures[0], first)
        if mistake := self.likeliest_mistake(attempts):
            return Verdict(WRONG, mistake, example, is_named=True)
        if first.error:
            return Verdict(WRONG, f"Your code raised {first.error}", example)
        pairs = zip(attempts, self.inputs, strict=True)
        did_nothing = self.in_place and all(a.value == plain(given[0]) for a, given in pairs)
        if first.value is None or did_nothing:
            return Verdict(WRONG, NO_RETURN, example)
        return Verdict(WRONG, f"It fails on {len(failures)} of {len(attempts)} inputs.", example)

    def likeliest_mistake(self, attempts: list[Attempt]) -> str:
        """One that explains the smallest failure, and most others. One could be a coincidence."""
        failures, likeness = self.failures(attempts), {}
        for message, theirs in self.mistakes().items():
            alike = [n for n in failures if self.agree(attempts[n], theirs[n])]
            if failures[0] in alike:
                likeness[message] = len(alike) / len({*failures, *self.failures(theirs)})
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if best and likeness[best] >= LIKENESS else ""

    def example(self, place: int, attempt: Attempt | None = None) -> str:
        named = zip(self.parameters, self.inputs[place], strict=False)
        lines = [f"{name} = {describe(value)}" for name, value in named]
        if attempt and not attempt.error:
            lines.append(f"It gives:       {brief(attempt.value)}")
        return "\n".join([*lines, f"It should give: {brief(self.expected[place])}"])


def describe(argument: Any) -> str:
    """As a learner could type it, to try their function on it."""
    try:
        text = brief(plain(argument))
    except (TypeError, ValueError):
        return f"a {type(argument).__name__}"
    if type(argument).__name__ == "ndarray":
        kind = ", dtype=float" if argument.dtype.kind == "f" and "." not in text else ""
        return f"np.array({text.replace('nan', 'np.nan')}{kind})"
    return text
