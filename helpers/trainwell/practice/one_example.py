"""The short form of a check: one call, and the value that it should give."""

from collections.abc import Callable, Mapping
from typing import Any

from trainwell.practice.attempts import call
from trainwell.practice.exercise import NO_RETURN, RIGHT, UNTRIED, WRONG, Verdict
from trainwell.practice.values import brief, plain, same

# Copies of exercise 05.4 from release 0.1.0 hold the values of fits that had not converged.
CORRECTED = {
    "(0.19454, 1.0888, 'l1')": (0.19425, 1.085, "l1"),
    "(0.19454, 1.0888, 'l2')": (0.19425, 1.085, "l2"),
    "(0.0097269, 0.054442, 'l1')": (0.0097124, 0.05425, "l1"),
}


def corrected(value: Any) -> Any:
    return plain(CORRECTED.get(repr(value), value))


def judge_example(attempt: Callable[[], Any], expect: Any, mistakes: Mapping[str, Any]) -> Verdict:
    found, error = call(attempt, ())
    if error.startswith("NotImplementedError"):
        return Verdict(UNTRIED)
    if error:
        return Verdict(WRONG, f"Your code raised {error}")
    if same(found, corrected(expect)):
        return Verdict(RIGHT)
    for message, value in mistakes.items():
        if same(found, corrected(value)):
            return Verdict(WRONG, message, is_named=True)
    if found is None:
        return Verdict(WRONG, NO_RETURN)
    return Verdict(WRONG, f"It gave {brief(found)}, and should give {brief(corrected(expect))}.")
